package syntax

// A tokenKind is a sort of token. The order matters: the predicates below test ranges.
type tokenKind uint8

const (
	tEOF tokenKind = iota
	tString
	tNumber
	tBigInt
	tPrivateName
	tBacktick

	tOpenParen
	tCloseParen
	tOpenBracket
	tCloseBracket
	tOpenBrace
	tCloseBrace
	tComma
	tSemicolon
	tColon
	tDot
	tEllipsis
	tQuestion
	tQuestionDot
	tArrow
	tAt
	tBang
	tTilde
	tIncrement
	tDecrement
	tAssign // `=`, or with an op `+=` and the like

	// Binary operators have their Op in the token. Those with a second use have a kind of their own.
	tOperator
	tPlus
	tMinus
	tStar
	tSlash
	tLess
	tGreater
	tBar
	tAmpersand

	tIdent

	// Keywords in some contexts, and names elsewhere.
	tAbstract
	tAccessor
	tAs
	tAssert
	tAsserts
	tAsync
	tDeclare
	tDefer
	tFrom
	tGet
	tGlobal
	tInfer
	tIs
	tKeyof
	tModule
	tNamespace
	tOf
	tOut
	tOverride
	tReadonly
	tSatisfies
	tSet
	tType
	tUnique
	tUsing

	// Names that a module cannot declare. They parse as names, since types may use them.
	tArguments
	tEval
	tAwait
	tImplements
	tInterface
	tLet
	tPackage
	tPrivate
	tProtected
	tPublic
	tStatic
	tYield

	// Reserved words.
	tBreak
	tCase
	tCatch
	tClass
	tConst
	tContinue
	tDebugger
	tDefault
	tDelete
	tDo
	tElse
	tEnum
	tExport
	tExtends
	tFalse
	tFinally
	tFor
	tFunction
	tIf
	tImport
	tIn
	tInstanceof
	tNew
	tNull
	tReturn
	tSuper
	tSwitch
	tThis
	tThrow
	tTrue
	tTry
	tTypeof
	tVar
	tVoid
	tWhile
	tWith

	tokenKinds
)

var spellings = [tokenKinds]string{
	tOpenParen: "(", tCloseParen: ")", tOpenBracket: "[", tCloseBracket: "]", tOpenBrace: "{", tCloseBrace: "}",
	tComma: ",", tSemicolon: ";", tColon: ":", tDot: ".", tArrow: "=>", tAssign: "=", tQuestion: "?",
	tStar: "*", tSlash: "/", tLess: "<", tGreater: ">",

	tAbstract: "abstract", tAccessor: "accessor", tAs: "as", tAssert: "assert", tAsserts: "asserts",
	tAsync: "async", tDeclare: "declare", tDefer: "defer", tFrom: "from", tGet: "get", tGlobal: "global",
	tInfer: "infer", tIs: "is", tKeyof: "keyof", tModule: "module", tNamespace: "namespace", tOf: "of",
	tOut: "out", tOverride: "override", tReadonly: "readonly", tSatisfies: "satisfies", tSet: "set",
	tType: "type", tUnique: "unique", tUsing: "using",

	tArguments: "arguments", tEval: "eval", tAwait: "await", tImplements: "implements",
	tInterface: "interface", tLet: "let", tPackage: "package", tPrivate: "private",
	tProtected: "protected", tPublic: "public", tStatic: "static", tYield: "yield",

	tBreak: "break", tCase: "case", tCatch: "catch", tClass: "class", tConst: "const", tContinue: "continue",
	tDebugger: "debugger", tDefault: "default", tDelete: "delete", tDo: "do", tElse: "else", tEnum: "enum",
	tExport: "export", tExtends: "extends", tFalse: "false", tFinally: "finally", tFor: "for",
	tFunction: "function", tIf: "if", tImport: "import", tIn: "in", tInstanceof: "instanceof", tNew: "new",
	tNull: "null", tReturn: "return", tSuper: "super", tSwitch: "switch", tThis: "this", tThrow: "throw",
	tTrue: "true", tTry: "try", tTypeof: "typeof", tVar: "var", tVoid: "void", tWhile: "while", tWith: "with",
}

// isWord reports whether the token may name a property.
func (k tokenKind) isWord() bool { return k >= tIdent }

// isIdent reports whether the token may stand where a variable does.
func (k tokenKind) isIdent() bool { return k >= tIdent && k < tBreak }

// startsKey reports whether the token may begin the key of a property or member.
func (k tokenKind) startsKey() bool {
	return k.isWord() || k >= tString && k <= tPrivateName || k == tOpenBracket
}

// A token is the lexer's whole state, so that copying it is enough to look ahead.
type token struct {
	kind       tokenKind
	op         Op   // of a binary operator or a compound assignment
	newline    bool // a line ends between the token before and this one
	escaped    bool // a word or string has a backslash
	start, end int
	lastEnd    int // the end of the token before
}

const keywordSlots = 1024

// keywords is a hash table with linear probing, so sparse that most names meet an empty slot.
var keywords = func() (table [keywordSlots]tokenKind) {
	for kind := tIdent + 1; kind < tokenKinds; kind++ {
		slot := hashKeyword(spellings[kind])
		for table[slot] != tEOF {
			slot = (slot + 1) % keywordSlots
		}
		table[slot] = kind
	}
	return table
}()

func hashKeyword(word string) uint {
	return (uint(word[0])*131 + uint(word[len(word)-1])*29 + uint(len(word))*7) % keywordSlots
}

// getWordKind returns the keyword that word spells, or tIdent.
func getWordKind(word string) tokenKind {
	for slot := hashKeyword(word); keywords[slot] != tEOF; slot = (slot + 1) % keywordSlots {
		if spellings[keywords[slot]] == word {
			return keywords[slot]
		}
	}
	return tIdent
}
