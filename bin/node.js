#!/usr/bin/env node
// The ament package links each node's name to this file.
import { basename } from 'path';

process.argv.splice(2, 0, 'node', basename(process.argv[1]));
import('./rigcal.js');
