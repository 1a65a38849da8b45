"""Commands for those who write, publish and check the course. Run them as `python -m tools.NAME`."""
