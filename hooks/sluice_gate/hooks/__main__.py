from sluice_gate.hooks import main

raise SystemExit(main())
