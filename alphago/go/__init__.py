"""The game of Go: vertices, symmetries, a game with its history, and scoring."""
