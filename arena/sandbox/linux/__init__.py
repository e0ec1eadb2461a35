"""The Linux back end: seats forked from a warm template, and confined with Landlock and seccomp."""
