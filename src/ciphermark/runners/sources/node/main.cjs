// Starts the runner: `node main.cjs ADAPTER`. The files end in .cjs so that no package.json above them has a say.
"use strict";

const { serve } = require("./core/server.cjs");

serve(require.resolve(`./adapters/${process.argv[2]}.cjs`)).then(() => process.exit(0));
