// The tables of mnemonics, modifiers and special registers.
#include "sim/ptx/vocabulary.h"

#include <string.h>

#define TYPE(name) (1U << PTX_TYPE_##name)
#define MODE(name) (UINT64_C(1) << PTX_MODE_##name)
#define MODES(first, last) (2 * MODE(last) - MODE(first))

enum {
    UNTYPED = TYPE(NONE),
    WORDS = TYPE(B32) | TYPE(B64),
    BITS = TYPE(B16) | WORDS,
    INT32 = TYPE(U32) | TYPE(S32),
    LONG_INTEGERS = INT32 | TYPE(U64) | TYPE(S64),
    INTEGERS = TYPE(U16) | TYPE(S16) | LONG_INTEGERS,
    BYTES = TYPE(B8) | TYPE(U8) | TYPE(S8),
    HALVES = TYPE(F16) | TYPE(F16X2) | TYPE(BF16) | TYPE(BF16X2),
    REALS = TYPE(F32) | TYPE(F64),
    FLOATS = HALVES | REALS,
    NUMBERS = INTEGERS | FLOATS,
    VALUES = BITS | NUMBERS,
    LOGICAL = BITS | TYPE(PRED),
    NARROW = TYPE(TF32) | TYPE(E4M3X2) | TYPE(E5M2X2),
    POINTERS = TYPE(U32) | TYPE(U64),

    FTZ = PTX_FLAG_FTZ,
    HINT = PTX_FLAG_HINT,
    CACHING = HINT | PTX_FLAG_UNCACHED | PTX_FLAG_POLICY,
    SYNC = PTX_FLAG_SYNC,
    ROUNDS = PTX_FLAG_ROUNDED | FTZ | PTX_FLAG_SAT,
    ESTIMATES = PTX_FLAG_APPROX | FTZ,
    CARRIES = PTX_FLAG_CARRY_OUT,
    CLAMPS = PTX_FLAG_CLAMP | HINT,
    ALIGNED = SYNC | PTX_FLAG_ALIGNED,
    ARRIVES = PTX_FLAG_EXPECTS | HINT,
    WAITS = SYNC | PTX_FLAG_ALIGNED | PTX_FLAG_ARRIVE | HINT,
};

#define PLAIN MODE(NONE)
#define HALF_OF_PRODUCT MODES(LO, HI)
#define PRODUCTS (PLAIN | MODES(LO, WIDE))
#define COMPARISONS (MODES(EQ, HI) | MODES(AND, XOR))
#define UPDATES MODES(AND, EXCH)
#define TALLIES (PLAIN | MODES(POPC, OR))
#define MERGES (PLAIN | MODES(ADD, MAX))

#define ROW(name, op, operands, types, modes, flags)                                               \
    {name, operands, PTX_OP_##op, types, modes, flags, 0, PTX_MODE_NONE, 1}
#define ROW_WITH(implied, name, op, operands, types, modes, flags)                                 \
    {name, operands, PTX_OP_##op, types, modes, flags, implied, PTX_MODE_NONE, 1}
#define OWN_READER(name, op) ROW(name, op, NULL, UNTYPED, PLAIN, 0)
#define VIDEO(name, mode, elements, modes)                                                         \
    {name, "dss?s", PTX_OP_VIDEO, INT32, modes, PTX_FLAG_SAT | CLAMPS, 0, PTX_MODE_##mode, elements}

// clang-format off
static const PtxMnemonic mnemonics[] = {
    ROW("mov", MOV, "DS", VALUES | LOGICAL, PLAIN, 0),
    ROW("add", ADD, "dss", NUMBERS, PLAIN, ROUNDS | CARRIES),
    ROW("sub", SUB, "dss", NUMBERS, PLAIN, ROUNDS | CARRIES),
    ROW("mul", MUL, "dss", NUMBERS, PRODUCTS, ROUNDS),
    ROW("mad", MAD, "dsss", NUMBERS, PRODUCTS, ROUNDS | CARRIES),
    ROW("fma", MAD, "dsss", FLOATS, PLAIN, ROUNDS | PTX_FLAG_RELU),
    ROW_WITH(PTX_FLAG_CARRY_IN, "addc", ADD, "dss", LONG_INTEGERS, PLAIN, CARRIES),
    ROW_WITH(PTX_FLAG_CARRY_IN, "subc", SUB, "dss", LONG_INTEGERS, PLAIN, CARRIES),
    ROW_WITH(PTX_FLAG_CARRY_IN, "madc", MAD, "dsss", LONG_INTEGERS, HALF_OF_PRODUCT, CARRIES),
    ROW("mul24", MUL24, "dss", INT32, HALF_OF_PRODUCT, 0),
    ROW("mad24", MAD24, "dsss", INT32, HALF_OF_PRODUCT, PTX_FLAG_SAT),
    ROW("sad", SAD, "dsss", INTEGERS, PLAIN, 0),
    ROW("div", DIV, "dss", INTEGERS | REALS, PLAIN, PTX_FLAG_ROUNDED | ESTIMATES | HINT),
    ROW("rem", REM, "dss", INTEGERS, PLAIN, 0),
    ROW("abs", ABS, "ds", NUMBERS, PLAIN, FTZ),
    ROW("neg", NEG, "ds", NUMBERS, PLAIN, FTZ),
    ROW("min", MIN, "dss", NUMBERS, PLAIN, FTZ | PTX_FLAG_KEEP_NAN | PTX_FLAG_RELU),
    ROW("max", MAX, "dss", NUMBERS, PLAIN, FTZ | PTX_FLAG_KEEP_NAN | PTX_FLAG_RELU),
    ROW("popc", POPC, "ds", WORDS, PLAIN, 0),
    ROW("clz", CLZ, "ds", WORDS, PLAIN, 0),
    ROW("bfind", BFIND, "ds", LONG_INTEGERS, PLAIN, PTX_FLAG_SHIFT_AMOUNT),
    ROW("fns", FNS, "dsss", TYPE(B32), PLAIN, 0),
    ROW("brev", BREV, "ds", WORDS, PLAIN, 0),
    ROW("bfe", BFE, "dsss", LONG_INTEGERS, PLAIN, 0),
    ROW("bfi", BFI, "dssss", WORDS, PLAIN, 0),
    ROW("bmsk", BMSK, "dss", TYPE(B32), PLAIN, CLAMPS),
    ROW("szext", SZEXT, "dss", INT32, PLAIN, CLAMPS),
    ROW("dp4a", DP4A, "dsss", INT32, PLAIN, 0),
    ROW("dp2a", DP2A, "dsss", INT32, HALF_OF_PRODUCT, 0),
    ROW("and", AND, "dss", LOGICAL, PLAIN, 0),
    ROW("or", OR, "dss", LOGICAL, PLAIN, 0),
    ROW("xor", XOR, "dss", LOGICAL, PLAIN, 0),
    ROW("not", NOT, "ds", LOGICAL, PLAIN, 0),
    ROW("cnot", CNOT, "ds", BITS, PLAIN, 0),
    ROW("lop3", LOP3, "dssss", TYPE(B32), PLAIN, 0),
    ROW("shf", SHF, "dsss", TYPE(B32), MODES(LEFT, RIGHT), CLAMPS),
    ROW("shl", SHL, "dss", BITS, PLAIN, 0),
    ROW("shr", SHR, "dss", BITS | INTEGERS, PLAIN, 0),
    ROW("prmt", PRMT, "dsss", TYPE(B32), PLAIN | MODES(F4E, RC16), 0),
    VIDEO("vadd", ADD, 1, MERGES), VIDEO("vadd2", ADD, 2, MERGES), VIDEO("vadd4", ADD, 4, MERGES),
    VIDEO("vsub", SUB, 1, MERGES), VIDEO("vsub2", SUB, 2, MERGES), VIDEO("vsub4", SUB, 4, MERGES),
    VIDEO("vmin", MIN, 1, MERGES), VIDEO("vmin2", MIN, 2, MERGES), VIDEO("vmin4", MIN, 4, MERGES),
    VIDEO("vmax", MAX, 1, MERGES), VIDEO("vmax2", MAX, 2, MERGES), VIDEO("vmax4", MAX, 4, MERGES),
    VIDEO("vabsdiff", ABSDIFF, 1, MERGES),
    VIDEO("vabsdiff2", ABSDIFF, 2, MERGES), VIDEO("vabsdiff4", ABSDIFF, 4, MERGES),
    VIDEO("vavrg2", AVERAGE, 2, MERGES), VIDEO("vavrg4", AVERAGE, 4, MERGES),
    VIDEO("vshl", LEFT, 1, MERGES), VIDEO("vshr", RIGHT, 1, MERGES),
    VIDEO("vset2", NONE, 2, MODES(EQ, GE) | MODE(ADD)),
    VIDEO("vset4", NONE, 4, MODES(EQ, GE) | MODE(ADD)),
    ROW("testp", TESTP, "ds", REALS, MODES(FINITE, SUBNORMAL), 0),
    ROW("copysign", COPYSIGN, "dss", REALS, PLAIN, 0),
    ROW("rcp", RCP, "ds", REALS, PLAIN, PTX_FLAG_ROUNDED | ESTIMATES),
    ROW("sqrt", SQRT, "ds", REALS, PLAIN, PTX_FLAG_ROUNDED | ESTIMATES),
    ROW("rsqrt", RSQRT, "ds", REALS, PLAIN, ESTIMATES),
    ROW("sin", SIN, "ds", TYPE(F32), PLAIN, ESTIMATES),
    ROW("cos", COS, "ds", TYPE(F32), PLAIN, ESTIMATES),
    ROW("lg2", LG2, "ds", TYPE(F32), PLAIN, ESTIMATES),
    ROW("ex2", EX2, "ds", TYPE(F32) | HALVES, PLAIN, ESTIMATES),
    ROW("tanh", TANH, "ds", TYPE(F32) | HALVES, PLAIN, ESTIMATES),
    ROW("set", SET, "dss?s", VALUES, COMPARISONS, FTZ),
    ROW("setp", SETP, "pss?s", VALUES, COMPARISONS, FTZ),
    ROW("selp", SELP, "dsss", VALUES, PLAIN, 0),
    ROW("slct", SLCT, "dsss", VALUES, PLAIN, FTZ),
    ROW("cvt", CVT, "ds?s", NUMBERS | BYTES | NARROW, PLAIN,
        ROUNDS | PTX_FLAG_TO_INTEGER | PTX_FLAG_RELU | PTX_FLAG_FINITE),
    ROW("cvta", CVTA, "ds", POINTERS, PLAIN, PTX_FLAG_TO_SPACE),
    ROW("isspacep", ISSPACEP, "ds", UNTYPED, PLAIN, 0),
    ROW("activemask", ACTIVEMASK, "d", TYPE(B32), PLAIN, 0),
    ROW("ld", LD, "Da", VALUES | BYTES, PLAIN, CACHING | PTX_FLAG_NONCOHERENT),
    ROW("ldu", LD, "Da", VALUES | BYTES, PLAIN, 0),
    ROW("st", ST, "aS", VALUES | BYTES, PLAIN, CACHING),
    ROW("atom", ATOM, "das?s", VALUES, UPDATES, HINT | PTX_FLAG_POLICY),
    ROW("red", ATOM, "as", VALUES, UPDATES, HINT | PTX_FLAG_POLICY),
    ROW("mapa", MAPA, "dss", POINTERS, PLAIN, 0),
    ROW("getctarank", GETCTARANK, "ds", POINTERS, PLAIN, 0),
    ROW("createpolicy", MOV, "d?s", TYPE(B64), PLAIN, HINT),
    ROW("membar", FENCE, "", UNTYPED, PLAIN, 0),
    ROW("fence", FENCE, "", UNTYPED, PLAIN, HINT),
    ROW("nanosleep", SLEEP, "s", TYPE(U32), PLAIN, 0),
    ROW("prefetch", NOTHING, "a", UNTYPED, PLAIN, HINT),
    ROW("prefetchu", NOTHING, "a", UNTYPED, PLAIN, HINT),
    ROW("pmevent", NOTHING, "s", UNTYPED, PLAIN, 0),
    ROW("shfl", SHFL, "pssss", TYPE(B32), MODES(UP, IDX), SYNC),
    ROW("vote", VOTE, "dss", TYPE(B32) | TYPE(PRED), MODES(ALL, BALLOT), SYNC),
    ROW("match", MATCH, "pss", WORDS, MODES(ALL, ANY), SYNC),
    ROW("redux", REDUX, "dss", INT32 | TYPE(B32), MODES(AND, MAX), SYNC),
    ROW("elect", ELECT, "ps", UNTYPED, PLAIN, SYNC),
    ROW_WITH(PTX_FLAG_ALIGNED, "bar", BARRIER, "s?s", UNTYPED | TYPE(U32) | TYPE(PRED), TALLIES,
             WAITS),
    ROW("barrier", BARRIER, "s?s", UNTYPED | TYPE(U32) | TYPE(PRED), TALLIES, WAITS),
    ROW("bra", BRA, "", UNTYPED, PLAIN | MODE(UNI), 0),
    ROW("call", CALL, "", UNTYPED, PLAIN | MODE(UNI), 0),
    ROW("ret", RET, "", UNTYPED, PLAIN | MODE(UNI), 0),
    ROW("exit", EXIT, "", UNTYPED, PLAIN, 0),
    ROW("trap", TRAP, "", UNTYPED, PLAIN, 0),
    ROW("brkpt", TRAP, "", UNTYPED, PLAIN, 0),
    // Names of more than one word.
    ROW("bar.warp", WARP_BARRIER, "s", UNTYPED, PLAIN, SYNC),
    ROW("brx.idx", BRA, "s", UNTYPED, PLAIN | MODE(UNI), 0),
    ROW("cp.async", CP_ASYNC, "aas?s", UNTYPED, PLAIN, CACHING),
    ROW("cp.async.commit_group", CP_COMMIT, "", UNTYPED, PLAIN, 0),
    ROW("cp.async.wait_group", CP_WAIT, "s", UNTYPED, PLAIN, 0),
    ROW("cp.async.wait_all", CP_WAIT, "", UNTYPED, PLAIN, 0),
    ROW("cp.async.mbarrier.arrive", CP_ARRIVE, "a", TYPE(B64), PLAIN, PTX_FLAG_NO_INCREASE),

    OWN_READER("cp.async.bulk", BULK_COPY), OWN_READER("cp.reduce.async.bulk", BULK_COPY),
    OWN_READER("st.async", STORE_ASYNC), OWN_READER("red.async", STORE_ASYNC),
    ROW("cp.async.bulk.prefetch", NOTHING, "a?s", UNTYPED, PLAIN, HINT | PTX_FLAG_POLICY),
    ROW("cp.async.bulk.commit_group", BULK_COMMIT, "", UNTYPED, PLAIN, 0),
    ROW("cp.async.bulk.wait_group", BULK_WAIT, "s", UNTYPED, PLAIN, PTX_FLAG_READ),
    ROW("fence.proxy.async", PROXY_FENCE, "", UNTYPED, PLAIN, 0),
    ROW("fence.proxy.async::generic", PROXY_FENCE, "", UNTYPED, PLAIN, HINT),
    ROW("fence.proxy.alias", NOTHING, "", UNTYPED, PLAIN, 0),
    ROW("fence.proxy.tensormap::generic.release", NOTHING, "", UNTYPED, PLAIN, 0),
    ROW("fence.proxy.tensormap::generic.acquire", NOTHING, "as", UNTYPED, PLAIN, 0),

    ROW("mbarrier.init", MBARRIER_INIT, "as", TYPE(B64), PLAIN, 0),
    ROW("mbarrier.inval", MBARRIER_INVAL, "a", TYPE(B64), PLAIN, 0),
    ROW("mbarrier.arrive", MBARRIER_ARRIVE, "da?s", TYPE(B64), PLAIN, ARRIVES),
    ROW_WITH(PTX_FLAG_DROPS, "mbarrier.arrive_drop", MBARRIER_ARRIVE, "da?s", TYPE(B64), PLAIN,
             ARRIVES),
    ROW("mbarrier.expect_tx", MBARRIER_EXPECT, "as", TYPE(B64), PLAIN, 0),
    ROW("mbarrier.complete_tx", MBARRIER_COMPLETE, "as", TYPE(B64), PLAIN, 0),
    ROW("mbarrier.pending_count", MBARRIER_PENDING, "ds", TYPE(B64), PLAIN, 0),
    ROW("mbarrier.test_wait", MBARRIER_WAIT, "das", TYPE(B64), PLAIN, PTX_FLAG_PARITY),
    ROW("mbarrier.try_wait", MBARRIER_WAIT, "das?s", TYPE(B64), PLAIN, PTX_FLAG_PARITY),
    ROW("barrier.cluster.arrive", CLUSTER_ARRIVE, "", UNTYPED, PLAIN, PTX_FLAG_ALIGNED),
    ROW("barrier.cluster.wait", CLUSTER_WAIT, "", UNTYPED, PLAIN, PTX_FLAG_ALIGNED),
    ROW("setmaxnreg", SETMAXNREG, "s", TYPE(U32), MODES(INC, DEC), ALIGNED),

    OWN_READER("ldmatrix", LDMATRIX), OWN_READER("stmatrix", STMATRIX),
    OWN_READER("wmma.load", WMMA_LOAD), OWN_READER("wmma.store", WMMA_STORE),
    OWN_READER("mma", MMA), OWN_READER("wmma.mma", MMA), OWN_READER("wgmma.mma_async", WGMMA),
    ROW("wgmma.fence", WGMMA_FENCE, "", UNTYPED, PLAIN, ALIGNED),
    ROW("wgmma.commit_group", WGMMA_COMMIT, "", UNTYPED, PLAIN, ALIGNED),
    ROW("wgmma.wait_group", WGMMA_WAIT, "s", UNTYPED, PLAIN, ALIGNED),
    ROW("movmatrix", MOVMATRIX, "ds", TYPE(B16), PLAIN, ALIGNED | HINT),

    // Launches never overlap.
    ROW("griddepcontrol.wait", NOTHING, "", UNTYPED, PLAIN, 0),
    ROW("griddepcontrol.launch_dependents", NOTHING, "", UNTYPED, PLAIN, 0),
};

#define T(name, value) {name, PTX_MODIFIER_TYPE, PTX_TYPE_##value}
#define M(name, value) {name, PTX_MODIFIER_MODE, PTX_MODE_##value}
#define R(name, value)                                                                             \
    {name, PTX_MODIFIER_ROUNDING, PTX_ROUND_##value},                                              \
    {name "i", PTX_MODIFIER_INTEGER_ROUNDING, PTX_ROUND_##value}
#define SPACE(name, value) {name, PTX_MODIFIER_SPACE, PTX_SPACE_##value}
#define ORDER(name, value) {name, PTX_MODIFIER_ORDER, PTX_ORDER_##value}
#define SCOPE(name, value) {name, PTX_MODIFIER_SCOPE, PTX_SCOPE_##value}
#define F(name, value) {name, PTX_MODIFIER_FLAG, PTX_FLAG_##value}

static const PtxModifier modifiers[] = {
    T(".pred", PRED), T(".b8", B8), T(".b16", B16), T(".b32", B32), T(".b64", B64),
    T(".u8", U8), T(".u16", U16), T(".u32", U32), T(".u64", U64),
    T(".s8", S8), T(".s16", S16), T(".s32", S32), T(".s64", S64),
    T(".f16", F16), T(".bf16", BF16), T(".f32", F32), T(".f64", F64),
    T(".f16x2", F16X2), T(".bf16x2", BF16X2), T(".tf32", TF32),
    T(".e4m3", E4M3), T(".e5m2", E5M2), T(".e4m3x2", E4M3X2), T(".e5m2x2", E5M2X2),

    M(".eq", EQ), M(".ne", NE), M(".lt", LT), M(".le", LE), M(".gt", GT), M(".ge", GE),
    M(".ls", LS), M(".hs", HS), M(".equ", EQU), M(".neu", NEU), M(".ltu", LTU), M(".leu", LEU),
    M(".gtu", GTU), M(".geu", GEU), M(".num", NUM), M(".nan", NAN),
    M(".lo", LO), M(".hi", HI), M(".wide", WIDE), M(".popc", POPC),
    M(".and", AND), M(".or", OR), M(".xor", XOR), M(".add", ADD), M(".min", MIN), M(".max", MAX),
    M(".inc", INC), M(".dec", DEC), M(".cas", CAS), M(".exch", EXCH),
    M(".up", UP), M(".down", DOWN), M(".bfly", BFLY), M(".idx", IDX),
    M(".all", ALL), M(".any", ANY), M(".uni", UNI), M(".ballot", BALLOT),
    M(".f4e", F4E), M(".b4e", B4E), M(".rc8", RC8), M(".ecl", ECL), M(".ecr", ECR),
    M(".rc16", RC16), M(".l", LEFT), M(".r", RIGHT),
    M(".finite", FINITE), M(".infinite", INFINITE), M(".number", NUMBER),
    M(".notanumber", NOT_A_NUMBER), M(".normal", NORMAL), M(".subnormal", SUBNORMAL),

    R(".rn", NEAREST), R(".rz", ZERO), R(".rm", DOWN), R(".rp", UP),
    {".rna", PTX_MODIFIER_ROUNDING, PTX_ROUND_TIES_AWAY},

    SPACE(".global", GLOBAL), SPACE(".shared", SHARED), SPACE(".shared::cta", SHARED),
    SPACE(".const", CONST), SPACE(".local", LOCAL), SPACE(".param", PARAM),
    SPACE(".param::entry", PARAM), SPACE(".param::func", PARAM),
    {".shared::cluster", PTX_MODIFIER_CLUSTER_SPACE, PTX_SPACE_SHARED},

    ORDER(".weak", WEAK), ORDER(".volatile", VOLATILE), ORDER(".relaxed", RELAXED),
    ORDER(".acquire", ACQUIRE), ORDER(".release", RELEASE),
    ORDER(".acq_rel", ACQUIRE_RELEASE), ORDER(".sc", ACQUIRE_RELEASE),

    SCOPE(".cta", BLOCK), SCOPE(".cluster", CLUSTER), SCOPE(".gpu", DEVICE), SCOPE(".gl", DEVICE),
    SCOPE(".sys", SYSTEM),

    {".u16x2", PTX_MODIFIER_HALVES, PTX_TYPE_U32}, {".s16x2", PTX_MODIFIER_HALVES, PTX_TYPE_S32},
    {".v2", PTX_MODIFIER_VECTOR, 2}, {".v4", PTX_MODIFIER_VECTOR, 4},
    {".v8", PTX_MODIFIER_VECTOR, 8},

    F(".ftz", FTZ), F(".sat", SAT), F(".approx", APPROX), F(".cc", CARRY_OUT), F(".NaN", KEEP_NAN),
    F(".relu", RELU), F(".shiftamt", SHIFT_AMOUNT), F(".clamp", CLAMP), F(".to", TO_SPACE),
    F(".sync", SYNC), F(".aligned", ALIGNED), F(".arrive", ARRIVE), F(".satfinite", FINITE),
    F(".parity", PARITY), F(".expect_tx", EXPECTS), F(".noinc", NO_INCREASE), F(".read", READ),
    F(".L2::cache_hint", POLICY),

    F(".wrap", HINT), F(".full", HINT), F(".noftz", HINT), F(".red", HINT), F(".mmio", HINT),
    F(".nc", NONCOHERENT), F(".ca", HINT), F(".cs", HINT), F(".lu", HINT),
    F(".cg", UNCACHED), F(".cv", UNCACHED),
    F(".wb", HINT), F(".wt", HINT), F(".L1", HINT), F(".L2", HINT),
    F(".L1::evict_normal", HINT), F(".L1::evict_unchanged", HINT), F(".L1::evict_first", HINT),
    F(".L1::evict_last", HINT), F(".L1::no_allocate", HINT), F(".L2::evict_normal", HINT),
    F(".L2::evict_last", HINT), F(".L2::64B", HINT), F(".L2::128B", HINT), F(".L2::256B", HINT),
    F(".L2::evict_first", HINT), F(".L2::evict_unchanged", HINT), F(".fractional", HINT),
    F(".tensormap", HINT), F(".tensor", HINT), F(".tile", HINT), F(".1d", HINT), F(".2d", HINT),
    F(".3d", HINT), F(".4d", HINT), F(".5d", HINT), F(".m8n8", HINT), F(".trans", HINT),
    F(".noComplete", HINT),
    // A fence with one of these is taken to order all else too.
    F(".mbarrier_init", HINT), F(".sync_restrict::shared::cta", HINT),
    F(".sync_restrict::shared::cluster", HINT),
};

static const struct {
    const char *name;
    PtxSpecial special;
} specials[] = {
    {"%tid", PTX_SPECIAL_TID}, {"%ntid", PTX_SPECIAL_NTID},
    {"%ctaid", PTX_SPECIAL_CTAID}, {"%nctaid", PTX_SPECIAL_NCTAID},
    {"%clusterid", PTX_SPECIAL_CLUSTERID}, {"%nclusterid", PTX_SPECIAL_NCLUSTERID},
    {"%cluster_ctaid", PTX_SPECIAL_CLUSTER_CTAID}, {"%cluster_nctaid", PTX_SPECIAL_CLUSTER_NCTAID},
    {"%cluster_ctarank", PTX_SPECIAL_CLUSTER_CTARANK},
    {"%cluster_nctarank", PTX_SPECIAL_CLUSTER_NCTARANK},
    {"%is_explicit_cluster", PTX_SPECIAL_IS_EXPLICIT_CLUSTER},
    {"%laneid", PTX_SPECIAL_LANEID}, {"%warpid", PTX_SPECIAL_WARPID},
    {"%nwarpid", PTX_SPECIAL_NWARPID}, {"%smid", PTX_SPECIAL_SMID}, {"%nsmid", PTX_SPECIAL_NSMID},
    {"%gridid", PTX_SPECIAL_GRIDID}, {"%lanemask_eq", PTX_SPECIAL_LANEMASK_EQ},
    {"%lanemask_le", PTX_SPECIAL_LANEMASK_LE}, {"%lanemask_lt", PTX_SPECIAL_LANEMASK_LT},
    {"%lanemask_ge", PTX_SPECIAL_LANEMASK_GE}, {"%lanemask_gt", PTX_SPECIAL_LANEMASK_GT},
    {"%clock", PTX_SPECIAL_CLOCK}, {"%clock64", PTX_SPECIAL_CLOCK},
    {"%globaltimer", PTX_SPECIAL_CLOCK}, {"%globaltimer_lo", PTX_SPECIAL_CLOCK},
    {"%dynamic_smem_size", PTX_SPECIAL_DYNAMIC_SMEM_SIZE},
    {"%total_smem_size", PTX_SPECIAL_TOTAL_SMEM_SIZE},
    {"%envreg1", PTX_SPECIAL_GRID_WORKSPACE_HIGH}, {"%envreg2", PTX_SPECIAL_GRID_WORKSPACE_LOW},
};
// clang-format on

// One table holds both kinds of word: only modifiers begin with a dot.
GHashTable *ptx_vocabulary_create(void)
{
    GHashTable *const words = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(mnemonics); i++)
        g_hash_table_insert(words, (void *)mnemonics[i].name, (void *)&mnemonics[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++)
        g_hash_table_insert(words, (void *)modifiers[i].name, (void *)&modifiers[i]);
    return words;
}

static const void *find_word(GHashTable *words, const PtxToken *token)
{
    char word[40];
    if (token->length >= sizeof word)
        return NULL;
    memcpy(word, token->text, token->length);
    word[token->length] = '\0';
    return g_hash_table_lookup(words, word);
}

const PtxMnemonic *ptx_find_mnemonic(GHashTable *words, const PtxToken *token)
{
    return token->kind == PTX_TOKEN_NAME ? find_word(words, token) : NULL;
}

const PtxModifier *ptx_find_modifier(GHashTable *words, const PtxToken *token)
{
    return token->kind == PTX_TOKEN_DIRECTIVE ? find_word(words, token) : NULL;
}

bool ptx_read_special(PtxLexer *lexer, PtxSpecial *special)
{
    static const char *const axes[] = {".x", ".y", ".z"};
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++) {
        if (!ptx_lexer_accept(lexer, specials[i].name))
            continue;
        *special = specials[i].special;
        if (*special >= PTX_SPECIAL_LANEID)
            return true;
        for (uint32_t axis = 0; axis < 3; axis++) {
            if (ptx_lexer_accept(lexer, axes[axis])) {
                *special += axis;
                return true;
            }
        }
        return false;
    }
    return false;
}
