"""`desk package harbor`: draws as tasks for Harbor. `task/` is the template of one."""
