package syntax

var kindNames = [...]string{
	Absent: "Absent", Ident: "Ident", Name: "Name", PrivateName: "PrivateName", String: "String", Chunk: "Chunk",
	Number: "Number", BigInt: "BigInt", RegExp: "RegExp", True: "True", False: "False", Null: "Null", This: "This",
	Super: "Super", NewTarget: "NewTarget", ImportMeta: "ImportMeta", Empty: "Empty", Wrapped: "Wrapped",
	Template: "Template", Tagged: "Tagged", Array: "Array", Object: "Object", Property: "Property",
	Computed: "Computed", Method: "Method", Spread: "Spread", Member: "Member", Index: "Index", Call: "Call",
	New: "New", ImportCall: "ImportCall", Unary: "Unary", Update: "Update", Binary: "Binary", Assign: "Assign",
	Conditional: "Conditional", Sequence: "Sequence", Yield: "Yield", Function: "Function", Class: "Class",
	Field: "Field", StaticBlock: "StaticBlock", Decorator: "Decorator", JSX: "JSX", Params: "Params",
	ArrayPattern: "ArrayPattern", ObjectPattern: "ObjectPattern", Default: "Default", Rest: "Rest",
	Program: "Program", Block: "Block", Expression: "Expression", Variables: "Variables", Declarator: "Declarator",
	FunctionDecl: "FunctionDecl", ClassDecl: "ClassDecl", Enum: "Enum", EnumMember: "EnumMember",
	Namespace: "Namespace", If: "If", For: "For", ForEach: "ForEach", While: "While", DoWhile: "DoWhile",
	Switch: "Switch", Case: "Case", Try: "Try", Catch: "Catch", Return: "Return", Throw: "Throw", Break: "Break",
	Continue: "Continue", Labeled: "Labeled", Import: "Import", ImportEquals: "ImportEquals",
	Specifier: "Specifier", Export: "Export", ExportDefault: "ExportDefault", ExportNames: "ExportNames",
	ExportFrom: "ExportFrom", ExportAll: "ExportAll", ExportAssign: "ExportAssign",
}

// String returns the name of the Kind's constant.
func (k Kind) String() string { return kindNames[k] }

var opSpellings = [...]string{
	Not: "!", Negate: "-", Plus: "+", Complement: "~", Typeof: "typeof", Void: "void", Delete: "delete",
	Await: "await", Increment: "++", Decrement: "--", Add: "+", Subtract: "-", Multiply: "*", Divide: "/",
	Remainder: "%", Power: "**", ShiftLeft: "<<", ShiftRight: ">>", ShiftRightUnsigned: ">>>", BitAnd: "&",
	BitOr: "|", BitXor: "^", Less: "<", Greater: ">", LessEqual: "<=", GreaterEqual: ">=", Equal: "==",
	NotEqual: "!=", StrictEqual: "===", StrictNotEqual: "!==", In: "in", Instanceof: "instanceof", And: "&&",
	Or: "||", Nullish: "??", Paren: "()", As: "as", Satisfies: "satisfies", NonNull: "!", Cast: "<>",
	Instantiate: "<>", Get: "get", Set: "set", Constructor: "constructor", Const: "const", Let: "let", Var: "var",
	Using: "using", Of: "of",
}

// String returns the operator or keyword as the source spells it, and "" for None.
func (op Op) String() string { return opSpellings[op] }
