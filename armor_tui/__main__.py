import sys

from armor_tui.cli import main

sys.exit(main())
