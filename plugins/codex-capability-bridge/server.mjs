#!/usr/bin/env node
// Generated from src/ by "npm run build". Apache-2.0.
