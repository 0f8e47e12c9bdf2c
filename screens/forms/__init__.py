"""Forms, built from the same models that read a batch or a calculator request."""
