from lorelint.action.main import main

raise SystemExit(main())
