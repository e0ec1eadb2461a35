"""The manual. The league's help page and the check for copying read it from the installed package."""
