from lorelint.cli.main import main

raise SystemExit(main())
