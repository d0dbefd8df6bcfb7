"""A side-scrolling platform game, and a controller that searches it in real time."""
