import { ensurePackages } from './lib/packages.mjs';

ensurePackages();
