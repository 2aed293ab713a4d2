// `tsc --checkJs` for the files of tsconfig.json alone. The command itself would also report on the excluded
// files that they import, which have no types.

import ts from "typescript";

const { config, error } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { fileNames, options, errors } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const found = ts.getPreEmitDiagnostics(ts.createProgram(fileNames, { ...options, checkJs: true }));
const faults = [error ?? [], errors, found.filter(({ file }) => !file || fileNames.includes(file.fileName))].flat();

process.stdout.write(ts.formatDiagnostics(faults, ts.createCompilerHost(options)));
console.log(`tsc --checkJs: ${faults.length} errors in ${fileNames.length} files`);
process.exitCode = faults.length ? 1 : 0;
