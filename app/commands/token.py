"""Print the token that the page and the HTTP API ask for."""

import argparse

from app.commands import options
from app.commands.parser import Parser
from app.errors import FamiliarError
from app.web.token import token_of


def add_arguments(parser: Parser) -> None:
    options.add_store(parser)


def run(given: argparse.Namespace) -> None:
    if given.store and not given.store.is_dir():  # A mistyped folder would get a token that opens nothing.
        raise FamiliarError(f"There is no store in {given.store}. Give the folder that the page is started with.")
    print(token_of(options.store_folder(given)))
