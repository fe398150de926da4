//! The codes of diagnostics. Programs match on their text, so it never changes.

#[derive(Debug, Clone, Copy, strum::Display)]
pub(crate) enum DiagnosticCode {
    // Any source file.
    #[strum(serialize = "source.UNREADABLE")]
    Unreadable,
    #[strum(serialize = "source.SYNTAX")]
    Syntax,
    #[strum(serialize = "source.TOO_LARGE")]
    TooLarge,
    #[strum(serialize = "source.MISNAMED_FILE")]
    MisnamedFile,
    #[strum(serialize = "source.UNKNOWN_FIELD")]
    UnknownField,
    #[strum(serialize = "source.MISSING_FIELD")]
    MissingField,
    #[strum(serialize = "source.INVALID_VALUE")]
    InvalidValue,
    #[strum(serialize = "source.UNKNOWN_REFERENCE")]
    UnknownReference,
    #[strum(serialize = "source.DUPLICATE_ID")]
    DuplicateId,
    #[strum(serialize = "source.SCHEMA_MISMATCH")]
    SchemaMismatch,
    #[strum(serialize = "source.IMPOSSIBLE_MATCH")]
    ImpossibleMatch,
    #[strum(serialize = "source.TOO_MANY_PROBLEMS")]
    TooManyProblems,

    // A Tool's manifest.
    #[strum(serialize = "tool.UNSUPPORTED_ENGINE")]
    UnsupportedEngine,
    #[strum(serialize = "tool.INVALID_SCHEMA")]
    InvalidSchema,
    #[strum(serialize = "tool.INVALID_INDEX")]
    InvalidIndex,
    #[strum(serialize = "tool.ALIAS_CLASH")]
    AliasClash,
    #[strum(serialize = "tool.ROUTE_CLASH")]
    RouteClash,
    #[strum(serialize = "tool.SHADOWED_ROUTE")]
    ShadowedRoute,

    // A Tool's behavior.
    #[strum(serialize = "behavior.SYNTAX")]
    BehaviorSyntax,
    #[strum(serialize = "behavior.UNRESOLVED_IMPORT")]
    UnresolvedImport,
    #[strum(serialize = "behavior.MODULE_STATE")]
    ModuleState,

    // A Tool's app.
    #[strum(serialize = "app.INVALID_ROOT")]
    AppInvalidRoot,
    #[strum(serialize = "app.INVALID_ENTRY")]
    AppInvalidEntry,
    #[strum(serialize = "app.INVALID_ASSET")]
    AppInvalidAsset,

    // Packs.
    #[strum(serialize = "pack.INVALID")]
    PackInvalid,
    #[strum(serialize = "pack.DEPRECATED")]
    PackDeprecated,
    #[strum(serialize = "pack.REVOKED")]
    PackRevoked,

    // Drills.
    #[strum(serialize = "drill.MODELLED_REQUEST")]
    ModelledRequest,
    #[strum(serialize = "drill.WORLD_REPLACED")]
    WorldReplaced,
}
