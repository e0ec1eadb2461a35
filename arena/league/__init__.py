"""League night: students, their submissions and the nights they play, kept in one folder and served on the web."""
