"""`python -m alphago`, which is how `torchrun` starts the command line."""

from alphago.cli import main

if __name__ == "__main__":
    main()
