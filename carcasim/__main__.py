"""`python -m carcasim`, for when the command is not on the path."""

from carcasim.cli import main

if __name__ == "__main__":
    main()
