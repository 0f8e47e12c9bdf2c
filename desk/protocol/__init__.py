"""What the transports share: the six operations as data, the line protocol, and the hosting of agents."""
