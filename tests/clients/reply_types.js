// Checks replies against the types that the official client generates from OpenSearch's API specification.

import { fileURLToPath } from "node:url";

import ts from "typescript";

const entry = fileURLToPath(import.meta.resolve("@opensearch-project/opensearch")).replace(/index\.\w+$/, "api/index.d.ts");
const program = ts.createProgram([entry], { strict: true, types: [], lib: ["lib.es5.d.ts"] });
const checker = program.getTypeChecker();
const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)));

function fitsPlainType(value, type) {
  if (type.isLiteral()) return value === type.value;
  if (type.flags & ts.TypeFlags.BooleanLiteral) return value === (checker.typeToString(type) === "true");
  // The generator writes null as undefined.
  return checker.typeToString(type) === typeof (value ?? undefined);
}

function objectFaults(value, type, path) {
  const missing = type.getProperties().filter((member) => !(member.flags & ts.SymbolFlags.Optional || member.name in value));
  const inMembers = Object.entries(value).flatMap(([name, member]) => {
    const declared = type.getProperty(name);
    const wanted = declared ? checker.getTypeOfSymbol(declared) : type.getStringIndexType();
    return wanted ? faults(member, wanted, `${path}.${name}`) : [];
  });
  return [...missing.map((member) => `${path}.${member.name} is missing`), ...inMembers];
}

function faults(value, type, path) {
  if (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return [];
  const mismatch = `${path} is of another type`;
  if (type.isUnion()) {
    // Those of the alternative that comes closest.
    const each = type.types.map((alternative) => faults(value, alternative, path));
    return each.filter((found) => found[0] !== mismatch).sort((a, b) => a.length - b.length)[0] ?? [mismatch];
  }
  if (type.isIntersection()) return type.types.flatMap((part) => faults(value, part, path));
  if (checker.isArrayType(type)) {
    const [item] = checker.getTypeArguments(type);
    return Array.isArray(value) ? value.flatMap((each) => faults(each, item, `${path}[]`)) : [mismatch];
  }
  if (type.flags & ts.TypeFlags.Object) return value?.constructor === Object ? objectFaults(value, type, path) : [mismatch];
  return fitsPlainType(value, type) ? [] : [mismatch];
}

/** What keeps a strict client from reading `reply` as that of an operation such as "Nodes_Stats". Further members do not. */
export function replyFaults(operation, reply) {
  const symbol = exported.find(({ name }) => name === `${operation}_ResponseBody`);
  return [...new Set(faults(reply, checker.getDeclaredTypeOfSymbol(checker.getAliasedSymbol(symbol)), operation))];
}
