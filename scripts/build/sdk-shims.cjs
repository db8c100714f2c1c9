// Stands in for the MCP SDK's own shims, which load a JSON Schema validator at every start, needed or not.
exports.process = process;
exports.DefaultJsonSchemaValidator = class {
  getValidator(schema) {
    const { AjvJsonSchemaValidator } = require('@modelcontextprotocol/server/validators/ajv');
    return new AjvJsonSchemaValidator().getValidator(schema);
  }
};
