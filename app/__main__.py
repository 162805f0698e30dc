"""python -m app COMMAND"""

from app.commands.process import run

run()
