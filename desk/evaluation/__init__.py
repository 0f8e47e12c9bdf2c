"""Many runs of one agent: the manifest, the workers, the results and their summary."""
