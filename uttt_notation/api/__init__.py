"""The public functions and classes, and the jobs that they share with the command."""
