package syntax

// A Kind is a sort of node. Each lists its children: `x?` is an Absent node when the source has
// no x, and `x*` is any number. Types, `declare` statements, interfaces, overload signatures,
// abstract members, `this` parameters, and namespaces that hold only types leave no node.
type Kind uint8

// Leaves.
const (
	Absent      Kind = iota // a missing child, or a hole in an array
	Ident                   // a variable, where it is declared or used; `undefined` too
	Name                    // a property, label, or imported or exported name
	PrivateName             // #x; Text includes the #
	String
	Chunk // literal text in a template, without its delimiters
	Number
	BigInt
	RegExp
	True
	False
	Null
	This
	Super
	NewTarget
	ImportMeta
	Empty // `;` and `debugger`. Flags: AmbientExport

	lastLeaf = Empty
)

// Expressions.
const (
	Wrapped     Kind = lastLeaf + 1 + iota // expression. Op: Paren, As, Satisfies, NonNull, Cast or Instantiate
	Template                               // Chunk (expression Chunk)*
	Tagged                                 // tag Template
	Array                                  // (expression | Spread | Absent)*
	Object                                 // (Property | Method | Spread)*
	Property                               // key value. Flags: Shorthand. A key is a Name, String, Number, BigInt, PrivateName or Computed
	Computed                               // expression
	Method                                 // key Function Decorator*. Op: None, Get, Set or Constructor. Flags: Static
	Spread                                 // expression
	Member                                 // object (Name | PrivateName). Flags: Optional, InChain
	Index                                  // object expression. Flags: Optional, InChain
	Call                                   // callee (expression | Spread)*. Flags: Optional, InChain
	New                                    // callee (expression | Spread)*
	ImportCall                             // specifier options?
	Unary                                  // operand. Op: Not to Await
	Update                                 // target. Op: Increment or Decrement. Flags: Prefix
	Binary                                 // left right. Op: Add to Nullish
	Assign                                 // (target | pattern) value. Op: None, or the Binary operator of `op=`
	Conditional                            // test then else
	Sequence                               // expression*
	Yield                                  // expression?. Flags: Generator for `yield*`
	Function                               // Ident? Params (Block | expression). Flags: Arrow, Async, Generator
	Class                                  // Ident? superclass? (Method | Field | StaticBlock | Decorator)*
	Field                                  // key value? Decorator*. Flags: Static
	StaticBlock                            // statement*
	Decorator                              // expression
	JSX                                    // expression*: the components, attribute values and children that are code

	// Patterns. A pattern is an Ident, an ArrayPattern, an ObjectPattern or, in an assignment, any target.

	Params        // (pattern | Default | Rest | Decorator)*. A parameter property's Ident has the flag ParameterProperty
	ArrayPattern  // (pattern | Default | Rest | Absent)*
	ObjectPattern // (Property | Rest)*; a Property's value is a pattern or a Default
	Default       // pattern value
	Rest          // pattern

	// Statements.

	Program       // statement*
	Block         // statement*. Flags: DeclaresType
	Expression    // expression
	Variables     // Declarator*. Op: Const, Let, Var or Using. Flags: Async for `await using`
	Declarator    // pattern value?. Op: None or Using
	FunctionDecl  // as Function
	ClassDecl     // as Class
	Enum          // Ident EnumMember*. Op: None or Const
	EnumMember    // Ident value?; the Ident declares the member's name, even where it is quoted
	Namespace     // Ident statement*; `namespace a.b {}` is a holding an exported b
	If            // test then else?
	For           // (Variables | expression)? test? update? body
	ForEach       // (Variables | pattern) subject body. Op: In or Of. Flags: Async
	While         // test body
	DoWhile       // body test
	Switch        // subject Case*
	Case          // test? statement*
	Try           // Block Catch? Block?
	Catch         // pattern? Block
	Return        // expression?
	Throw         // expression
	Break         // Name?
	Continue      // Name?
	Labeled       // Name statement
	Import        // String Specifier*. Flags: TypeOnly, Bare. See Node.Attributes
	ImportEquals  // Ident (String | expression); the String is that of `require("…")`. Flags: TypeOnly
	Specifier     // in Import: imported Ident; in ExportNames: (Ident | String) exported; in ExportFrom: imported exported. Both others are a Name or String. Flags: TypeOnly, Star
	Export        // Variables | FunctionDecl | ClassDecl | Enum | Namespace | ImportEquals
	ExportDefault // expression | FunctionDecl | ClassDecl
	ExportNames   // Specifier*. Flags: TypeOnly
	ExportFrom    // String Specifier*. Flags: TypeOnly
	ExportAll     // String. Flags: TypeOnly
	ExportAssign  // expression, for `export =`
)

// An Op is an operator, or the keyword that tells nodes of one Kind apart.
type Op uint8

// The operators and keywords.
const (
	None Op = iota

	Not
	Negate
	Plus
	Complement
	Typeof
	Void
	Delete
	Await

	Increment
	Decrement

	Add
	Subtract
	Multiply
	Divide
	Remainder
	Power
	ShiftLeft
	ShiftRight
	ShiftRightUnsigned
	BitAnd
	BitOr
	BitXor
	Less
	Greater
	LessEqual
	GreaterEqual
	Equal
	NotEqual
	StrictEqual
	StrictNotEqual
	In
	Instanceof
	And
	Or
	Nullish

	Paren
	As
	Satisfies
	NonNull
	Cast        // <T>x
	Instantiate // f<T>

	Get
	Set
	Constructor

	Const
	Let
	Var
	Using
	Of
)

// Flags are a node's yes-or-no properties. Flags that no Kind has together share a bit.
type Flags uint16

// The flags.
const (
	Optional  Flags = 1 << iota // this link is written with `?.`
	InChain                     // this link follows a `?.` in one chain, and is skipped if that short-circuits
	Shorthand                   // `{ a }`
	Static
	Prefix
	Arrow
	Async
	Generator
	ParameterProperty // `constructor(private a)`
	TypeOnly          // marked `type`; in ExportNames also a name that the file declares only as a type
	Bare              // `import "x"`
	Star              // `* as a`; the imported Name is the `*`. A default import's is a Name with the text "default"

	cooked          // the leaf's text is in Tree.cooked
	bound           // the Ident has a binding
	needsEarlyCheck // the Ident may be a reserved word; the Spread has a comma after it
	hasNextSibling  // by a sibling

	AmbientExport = Static // the Empty stands for a top-level `export declare` of a variable or a class
	DeclaresType  = Static // the Block has a statement that leaves no node
	BadEscape     = Static // a Chunk of a tagged template whose value is undefined, because of an escape such as \u
)
