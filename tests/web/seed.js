// wasm does not see the variables of the process, and the property tests must be the same each time.
Module.preRun = [() => (ENV.RC_PARAMS = "seed=1")];
