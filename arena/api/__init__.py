"""The public functions. They hold no rules and no statistics."""
