"""python -m app COMMAND"""

import sys

from app.commands.main import main

sys.exit(main())
