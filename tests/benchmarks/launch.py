"""`launch.py with|without WORDS...` runs sessionloop with its backups, or with their steps replaced by nothing.

The product has no switch for this. The steps are replaced before they are imported, so their imports are saved too.
"""

import sys
import types

STEPS = {
    "stops.back_up": dict.fromkeys(("back_up", "back_up_refused"), lambda *args, **options: None),
    "frontends.triggers.agent.auto_backup": {"back_up_work": lambda *args: None},
}

if sys.argv.pop(1) == "without":
    for name, functions in STEPS.items():
        module = types.ModuleType(f"sessionloop.{name}")
        vars(module).update(functions)
        sys.modules[module.__name__] = module

from sessionloop.__main__ import main  # noqa: E402

sys.exit(main())
