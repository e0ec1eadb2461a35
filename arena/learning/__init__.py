"""Environments for training an agent, which play a match a move at a time on the referee's own messages."""
