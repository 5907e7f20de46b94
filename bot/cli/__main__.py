"""`python -m bot.cli`, which is the same as `fairfork`."""

from bot.cli.app import main

if __name__ == "__main__":
    main()
