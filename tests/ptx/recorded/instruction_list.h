// The instructions that instructions.cu tries. It includes this list twice.
//
// EXACT(operands, result, text) and CLOSE(operands, result, text, relative, absolute).
// The operands are in a b c d (32 bits), A B C (64 bits), x y z (16 bits) and the predicate t.
// The result is the register r, R or h, or the predicates p and q; D is R holding a double, whose
// NaNs count as equal.

// clang-format off
#define SIGNS(form, name, bits) form(name ".u" #bits) form(name ".s" #bits)
#define WIDTHS(count, name) SIGNS(H##count, name, 16) SIGNS(W##count, name, 32) SIGNS(L##count, name, 64)
#define H1(op) EXACT(INTEGERS, h, op " h, x;")
#define H2(op) EXACT(INTEGERS, h, op " h, x, y;")
#define H3(op) EXACT(INTEGERS, h, op " h, x, y, z;")
#define W1(op) EXACT(INTEGERS, r, op " r, a;")
#define W2(op) EXACT(INTEGERS, r, op " r, a, b;")
#define W3(op) EXACT(INTEGERS, r, op " r, a, b, c;")
#define L1(op) EXACT(INTEGERS, R, op " R, A;")
#define L2(op) EXACT(INTEGERS, R, op " R, A, B;")
#define L3(op) EXACT(INTEGERS, R, op " R, A, B, C;")

WIDTHS(2, "add") WIDTHS(2, "sub") WIDTHS(2, "mul.lo") WIDTHS(2, "mul.hi") WIDTHS(2, "min")
WIDTHS(2, "max") WIDTHS(3, "mad.lo") WIDTHS(3, "mad.hi") WIDTHS(3, "sad")
W2("add.sat.s32") W2("sub.sat.s32") W3("mad.hi.sat.s32") W3("mad24.hi.sat.s32") W2("max.relu.s32")
SIGNS(W2, "mul24.lo", 32) SIGNS(W2, "mul24.hi", 32) SIGNS(W3, "mad24.lo", 32) SIGNS(W3, "mad24.hi", 32)
H1("abs.s16") W1("abs.s32") L1("abs.s64") H1("neg.s16") W1("neg.s32") L1("neg.s64")
#define WIDE(sign)                                                                                 \
    EXACT(INTEGERS, r, "mul.wide." sign "16 r, x, y;") EXACT(INTEGERS, r, "mad.wide." sign "16 r, x, y, c;") \
    EXACT(INTEGERS, R, "mul.wide." sign "32 R, a, b;") EXACT(INTEGERS, R, "mad.wide." sign "32 R, a, b, C;")
WIDE("u") WIDE("s")
// PTX does not say what division by zero gives, so it is tried both with and without.
#define H0(op) EXACT(INTEGERS, h, "setp.ne.b16 p, y, 0; @p " op " h, x, y;")
#define W0(op) EXACT(INTEGERS, r, "setp.ne.b32 p, b, 0; @p " op " r, a, b;")
#define L0(op) EXACT(INTEGERS, R, "setp.ne.b64 p, B, 0; @p " op " R, A, B;")
WIDTHS(0, "div") WIDTHS(0, "rem") WIDTHS(2, "div") WIDTHS(2, "rem")

EXACT(INTEGERS, r, "add.cc.u32 s, a, b; addc.cc.u32 s, c, d; addc.u32 r, s, 0;")
EXACT(INTEGERS, r, "sub.cc.u32 s, a, b; subc.cc.u32 s, c, d; subc.u32 r, s, 0;")
EXACT(INTEGERS, r, "mad.lo.cc.u32 s, a, b, c; madc.hi.cc.u32 s, a, b, d; addc.u32 r, s, 0;")
EXACT(INTEGERS, r, "mad.hi.cc.s32 s, a, b, c; madc.lo.s32 r, a, d, s;")
EXACT(INTEGERS, R, "add.cc.u64 R, A, B; addc.u64 R, R, C;")
EXACT(INTEGERS, R, "sub.cc.s64 R, A, B; subc.s64 R, R, C;")
EXACT(INTEGERS, R, "mad.lo.cc.u64 R, A, B, C; madc.hi.u64 R, A, B, R;")

#define LOGIC(count, name) H##count(name ".b16") W##count(name ".b32") L##count(name ".b64")
LOGIC(2, "and") LOGIC(2, "or") LOGIC(2, "xor") LOGIC(1, "not") LOGIC(1, "cnot")
EXACT(INTEGERS, p, "setp.lt.s32 p, a, b; not.pred q, p; xor.pred p, q, t; or.pred q, q, t;")
#define SHIFT(name, kind)                                                                          \
    EXACT(INTEGERS, h, name "." kind "16 h, x, b;") EXACT(INTEGERS, r, name "." kind "32 r, a, b;") \
    EXACT(INTEGERS, R, name "." kind "64 R, A, b;") EXACT(INTEGERS, h, name "." kind "16 h, x, 5;") \
    EXACT(INTEGERS, r, name "." kind "32 r, a, 31;") EXACT(INTEGERS, R, name "." kind "64 R, A, 33;")
SHIFT("shl", "b") SHIFT("shr", "u") SHIFT("shr", "s")
W3("shf.l.wrap.b32") W3("shf.l.clamp.b32") W3("shf.r.wrap.b32") W3("shf.r.clamp.b32")
#define COUNT(op) EXACT(INTEGERS, r, op " r, A;")
W1("popc.b32") COUNT("popc.b64") W1("clz.b32") COUNT("clz.b64") W1("brev.b32") L1("brev.b64")
SIGNS(W1, "bfind", 32) SIGNS(COUNT, "bfind", 64) SIGNS(W1, "bfind.shiftamt", 32) SIGNS(COUNT, "bfind.shiftamt", 64)
EXACT(INTEGERS, r, "and.b32 b, b, 31; rem.s32 c, c, 20; fns.b32 r, a, b, c;")
// Positions and lengths must be from 0 to 255.
#define FIELD "and.b32 c, c, 255; and.b32 d, d, 255; "
EXACT(INTEGERS, r, FIELD "bfe.u32 r, a, c, d;") EXACT(INTEGERS, r, FIELD "bfe.s32 r, a, c, d;")
EXACT(INTEGERS, R, FIELD "bfe.u64 R, A, c, d;") EXACT(INTEGERS, R, FIELD "bfe.s64 R, A, c, d;")
EXACT(INTEGERS, r, FIELD "bfi.b32 r, a, b, c, d;") EXACT(INTEGERS, R, FIELD "bfi.b64 R, A, B, c, d;")
W2("bmsk.clamp.b32") W2("bmsk.wrap.b32") SIGNS(W2, "szext.clamp", 32) SIGNS(W2, "szext.wrap", 32)
EXACT(INTEGERS, r, "lop3.b32 r, a, b, c, 0x96;") EXACT(INTEGERS, r, "lop3.b32 r, a, b, c, 0x1b;")
W3("prmt.b32") W3("prmt.b32.f4e") W3("prmt.b32.b4e") W3("prmt.b32.rc8") W3("prmt.b32.ecl")
W3("prmt.b32.ecr") W3("prmt.b32.rc16")
#define DOT(name) SIGNS(W3, name ".u32", 32) SIGNS(W3, name ".s32", 32)
DOT("dp4a") DOT("dp2a.lo") DOT("dp2a.hi")
#define VIDEO(name) W3(name ".u32.u32.u32") W3(name ".s32.s32.s32.sat") W3(name ".u32.u32.u32.sat") W3(name ".s32.s32.u32.add")
#define VIDEOS(name) VIDEO(name "2") VIDEO(name "4")
VIDEOS("vadd") VIDEOS("vsub") VIDEOS("vabsdiff") VIDEOS("vavrg") VIDEOS("vmin") VIDEOS("vmax")
W3("vset4.u32.u32.lt") W3("vset2.s32.s32.ge") W3("vset4.s32.s32.ne.add")
W2("vadd.s32.s32.s32.sat") W2("vsub.u32.u32.u32.sat") W3("vabsdiff.u32.u32.u32.add") W3("vmin.s32.s32.s32.max")
W3("vshl.u32.u32.u32.clamp.add") W3("vshr.u32.u32.u32.clamp.add") W2("vshr.s32.s32.u32.wrap")
EXACT(INTEGERS, R, "mov.b64 R, {x, y, z, x};") EXACT(INTEGERS, R, "mov.b64 R, {b, a};")
EXACT(INTEGERS, r, "mov.b64 {x, y, z, h}, A; mov.b32 r, {h, y};") EXACT(INTEGERS, r, "mov.b64 {_, r}, A;")
EXACT(INTEGERS, R, "selp.b64 R, A, B, t;") W3("slct.b32.s32")
EXACT(FLOATS, r, "slct.b32.f32 r, a, b, c;") EXACT(FLOATS, r, "slct.ftz.b32.f32 r, a, b, c;")

#define ORDERS(form) form("eq") form("ne") form("lt") form("le") form("gt") form("ge")
#define UNORDERS(form) ORDERS(form) form("equ") form("neu") form("ltu") form("leu") form("gtu") form("geu") form("num") form("nan")
#define COMPARE_INTEGERS(how)                                                                      \
    EXACT(INTEGERS, p, "setp." how ".s16 p, x, y; setp." how ".u16 q, x, y;")                      \
    EXACT(INTEGERS, p, "setp." how ".s32 p, a, b; setp." how ".u32 q, a, b;")                      \
    EXACT(INTEGERS, p, "setp." how ".s64 p, A, B; setp." how ".u64 q, A, B;")
#define COMPARE_FLOATS(how)                                                                        \
    EXACT(FLOATS, p, "setp." how ".f32 p, a, b; setp." how ".ftz.f32 q, a, b;")                    \
    EXACT(DOUBLES, p, "setp." how ".f64 p|q, A, B;") EXACT(HALVES, p, "setp." how ".f16x2 p|q, a, b;")
ORDERS(COMPARE_INTEGERS) UNORDERS(COMPARE_FLOATS)
EXACT(INTEGERS, p, "setp.lo.u32 p, a, b; setp.hs.u64 q, A, B;") EXACT(INTEGERS, p, "setp.ls.u32 p, a, b; setp.hi.u16 q, x, y;")
EXACT(INTEGERS, p, "setp.lt.and.s32 p|q, a, b, t;") EXACT(INTEGERS, p, "setp.ge.xor.u32 p|q, a, b, !t;")
W2("set.lt.u32.s32") EXACT(INTEGERS, r, "set.ge.f32.u32 r, a, b; add.f32 r, r, 0.5;") EXACT(FLOATS, r, "set.gtu.or.s32.f32 r, a, b, t;")
EXACT(HALVES, r, "set.le.f16x2.f16x2 r, a, b;") EXACT(HALVES, r, "set.neu.u32.f16x2 r, a, b;")
EXACT(HALVES, h, "set.gt.f16.f16 h, x, y; add.f16 h, h, z;") EXACT(BRAINS, r, "set.lt.bf16x2.bf16x2 r, a, b;")
EXACT(BRAINS, p, "setp.ltu.bf16 p, x, y;")

#define ROUNDINGS(form) form(".rn") form(".rz") form(".rm") form(".rp")
#define F1(op) EXACT(FLOATS, r, op ".f32 r, a;") EXACT(FLOATS, r, op ".ftz.f32 r, a;") EXACT(DOUBLES, D, op ".f64 R, A;")
#define F2(op) EXACT(FLOATS, r, op ".f32 r, a, b;") EXACT(FLOATS, r, op ".ftz.f32 r, a, b;") EXACT(DOUBLES, D, op ".f64 R, A, B;")
#define F3(op) EXACT(FLOATS, r, op ".f32 r, a, b, c;") EXACT(FLOATS, r, op ".ftz.f32 r, a, b, c;") EXACT(DOUBLES, D, op ".f64 R, A, B, C;")
#define ROUNDED(how) F2("add" how) F2("sub" how) F2("mul" how) F3("fma" how) F2("div" how) F1("rcp" how) F1("sqrt" how)
ROUNDINGS(ROUNDED) F2("min") F2("max") F1("abs") F1("neg")
EXACT(FLOATS, r, "add.sat.f32 r, a, b;") EXACT(FLOATS, r, "fma.rm.sat.f32 r, a, b, c;") EXACT(FLOATS, r, "mad.rn.f32 r, a, b, c;")
EXACT(FLOATS, r, "min.NaN.f32 r, a, b;") EXACT(FLOATS, r, "copysign.f32 r, a, b;") EXACT(DOUBLES, R, "copysign.f64 R, A, B;")
EXACT(FLOATS, r, "mul.f32 r, a, -1.5e-3;") EXACT(DOUBLES, D, "add.f64 R, A, 0d3FF8000000000000;")
#define CLASS(how) EXACT(FLOATS, p, "testp." how ".f32 p, a;") EXACT(DOUBLES, p, "testp." how ".f64 p, A;")
CLASS("finite") CLASS("infinite") CLASS("number") CLASS("notanumber") CLASS("normal") CLASS("subnormal")

#define PAIRS(kind, type, how)                                                                     \
    EXACT(kind, r, "add" how type "x2 r, a, b;") EXACT(kind, h, "sub" how type " h, x, y;")        \
    EXACT(kind, r, "mul" how type "x2 r, a, b;") EXACT(kind, r, "fma.rn" how type "x2 r, a, b, c;")
#define SIGNED_PAIRS(kind, type)                                                                   \
    EXACT(kind, r, "min" type "x2 r, a, b;") EXACT(kind, h, "max.NaN" type " h, x, y;")            \
    EXACT(kind, r, "abs" type "x2 r, a;") EXACT(kind, h, "neg" type " h, x;")                      \
    EXACT(kind, h, "fma.rn.relu" type " h, x, y, z;")
PAIRS(HALVES, ".f16", "") PAIRS(HALVES, ".f16", ".ftz") PAIRS(HALVES, ".f16", ".sat") PAIRS(BRAINS, ".bf16", "")
SIGNED_PAIRS(HALVES, ".f16") SIGNED_PAIRS(BRAINS, ".bf16")

#define FROM_INTEGERS(form) form("u8", "x") form("s8", "x") form("u16", "x") form("s16", "x") form("u32", "a") form("s32", "a") form("u64", "A") form("s64", "A")
#define RESIZE(from, in)                                                                           \
    EXACT(INTEGERS, r, "cvt.s8." from " r, " in ";") EXACT(INTEGERS, r, "cvt.u16." from " r, " in ";") \
    EXACT(INTEGERS, r, "cvt.u32." from " r, " in ";") EXACT(INTEGERS, R, "cvt.s64." from " R, " in ";") \
    EXACT(INTEGERS, r, "cvt.rn.f32." from " r, " in ";")
FROM_INTEGERS(RESIZE)
W1("cvt.sat.u8.s32") W1("cvt.sat.s16.u32") W1("cvt.sat.u32.s32") COUNT("cvt.sat.s32.s64") L1("cvt.sat.s64.u64")
#define TO_INTEGERS(kind, how, from)                                                               \
    EXACT(kind, r, "cvt" how ".s32" from) EXACT(kind, r, "cvt" how ".u32" from)
#define CONVERT(how)                                                                               \
    W1("cvt" how ".f32.s32") COUNT("cvt" how ".f32.u64") L1("cvt" how ".f64.s64") L1("cvt" how ".f64.u64") \
    EXACT(INTEGERS, h, "cvt" how ".f16.s32 h, a;") EXACT(INTEGERS, h, "cvt" how ".bf16.u64 h, A;") \
    EXACT(DOUBLES, r, "cvt" how ".f32.f64 r, A;") EXACT(DOUBLES, r, "cvt" how ".ftz.f32.f64 r, A;") \
    EXACT(FLOATS, h, "cvt" how ".f16.f32 h, a;") EXACT(DOUBLES, h, "cvt" how ".f16.f64 h, A;")     \
    EXACT(FLOATS, h, "cvt" how ".bf16.f32 h, a;") EXACT(HALVES, h, "cvt" how "i.f16.f16 h, x;")    \
    EXACT(FLOATS, r, "cvt" how "i.f32.f32 r, a;") EXACT(DOUBLES, D, "cvt" how "i.f64.f64 R, A;")   \
    TO_INTEGERS(FLOATS, how "i", ".f32 r, a;") TO_INTEGERS(DOUBLES, how "i", ".f64 r, A;")         \
    TO_INTEGERS(HALVES, how "i", ".f16 r, x;") EXACT(FLOATS, r, "cvt" how "i.ftz.s32.f32 r, a;")   \
    EXACT(FLOATS, R, "cvt" how "i.s64.f32 R, a;") EXACT(DOUBLES, R, "cvt" how "i.u64.f64 R, A;")
ROUNDINGS(CONVERT)
EXACT(FLOATS, h, "cvt.rzi.u8.f32 h, a;") EXACT(FLOATS, h, "cvt.rni.s8.f32 h, a;") EXACT(FLOATS, h, "cvt.rzi.u16.f32 h, a;")
EXACT(DOUBLES, h, "cvt.rzi.s16.f64 h, A;") EXACT(DOUBLES, h, "cvt.rzi.u16.f64 h, A;") EXACT(HALVES, R, "cvt.rzi.s64.f16 R, x;")
EXACT(FLOATS, D, "cvt.f64.f32 R, a;") EXACT(FLOATS, D, "cvt.ftz.f64.f32 R, a;") EXACT(HALVES, r, "cvt.f32.f16 r, x;")
EXACT(BRAINS, r, "cvt.f32.bf16 r, x;") EXACT(FLOATS, r, "cvt.sat.f32.f32 r, a;") EXACT(HALVES, D, "cvt.f64.f16 R, x;")
EXACT(FLOATS, r, "cvt.rn.f16x2.f32 r, a, b;") EXACT(FLOATS, r, "cvt.rz.relu.bf16x2.f32 r, a, b;")
EXACT(FLOATS, h, "cvt.rn.satfinite.f16.f32 h, a;") EXACT(FLOATS, r, "cvt.rn.relu.satfinite.bf16x2.f32 r, a, b;")
EXACT(FLOATS, r, "cvt.rna.tf32.f32 r, a;") EXACT(FLOATS, r, "cvt.rna.satfinite.tf32.f32 r, a;") EXACT(FLOATS, r, "cvt.rn.tf32.f32 r, a;")
EXACT(FLOATS, r, "cvt.rz.tf32.f32 r, a;") EXACT(FLOATS, r, "cvt.rn.relu.tf32.f32 r, a;")
#define FP8(type, how)                                                                             \
    EXACT(FLOATS, h, "cvt.rn.satfinite" how "." type "x2.f32 h, a, b;") EXACT(HALVES, h, "cvt.rn.satfinite" how "." type "x2.f16x2 h, a;") \
    EXACT(INTEGERS, r, "cvt.rn" how ".f16x2." type "x2 r, x;")
FP8("e4m3", "") FP8("e5m2", "") FP8("e4m3", ".relu") FP8("e5m2", ".relu")
EXACT(HALVES, h, "cvt.rn.bf16.f16 h, x;") EXACT(BRAINS, h, "cvt.rn.f16.bf16 h, x;") EXACT(BRAINS, r, "cvt.rzi.s32.bf16 r, x;")

#define SHUFFLE(how) EXACT(INTEGERS, r, "and.b32 c, c, 0x1f1f; shfl.sync." how ".b32 r|p, a, b, c, -1; @p not.b32 r, r;")
SHUFFLE("up") SHUFFLE("down") SHUFFLE("bfly") SHUFFLE("idx")
#define VOTE(how) EXACT(INTEGERS, p, "setp.ne.b32 p, a, 0; vote.sync." how ".pred q, !p, -1; vote.sync." how ".pred p, p, -1;")
VOTE("all") VOTE("any") VOTE("uni") EXACT(INTEGERS, r, "vote.sync.ballot.b32 r, t, -1;")
EXACT(INTEGERS, r, "match.any.sync.b32 r, b, -1;") EXACT(INTEGERS, r, "match.any.sync.b64 r, B, -1;")
EXACT(INTEGERS, r, "match.all.sync.b32 r|p, a, -1; @p add.u32 r, r, 5;")
#define REDUX(how) EXACT(INTEGERS, r, "redux.sync." how " r, a, -1;")
REDUX("add.s32") REDUX("min.s32") REDUX("max.u32") REDUX("and.b32") REDUX("or.b32") REDUX("xor.b32")
#define SPECIAL(name) EXACT(INTEGERS, r, "mov.u32 r, %%" name ";")
SPECIAL("laneid") SPECIAL("lanemask_eq") SPECIAL("lanemask_le") SPECIAL("lanemask_lt") SPECIAL("lanemask_ge") SPECIAL("lanemask_gt")
EXACT(INTEGERS, r, "bar.red.popc.u32 r, 1, t;") EXACT(INTEGERS, p, "setp.ne.b32 p, a, 0; bar.red.and.pred q, 2, 128, p; bar.red.or.pred p, 0, !p;")

// G points to 16 bytes of global memory of the thread's own, and S to 16 of shared memory.
#define UPDATE(kind, result, type, bits, reg, first, op, rest)                                     \
    EXACT(kind, result, "st.global.b" bits " [G], " first "; atom.global." op type " " reg ", [G], " rest "; ld.global.b" bits " " reg ", [G];") \
    EXACT(kind, result, "st.shared.b" bits " [S], " first "; atom.shared." op type " " reg ", [S], " rest "; ld.shared.b" bits " " reg ", [S];")
#define UPDATE32(op) UPDATE(INTEGERS, r, "32", "32", "r", "a", op, "b")
#define UPDATE64(op) UPDATE(INTEGERS, R, "64", "64", "R", "A", op, "B")
UPDATE32("add.u") UPDATE32("min.s") UPDATE32("max.u") UPDATE32("inc.u") UPDATE32("dec.u") UPDATE32("and.b")
UPDATE32("or.b") UPDATE32("exch.b") UPDATE64("add.u") UPDATE64("min.u") UPDATE64("max.s") UPDATE64("xor.b")
UPDATE(INTEGERS, r, "32", "32", "r", "a", "cas.b", "b, c") UPDATE(INTEGERS, R, "64", "64", "R", "A", "cas.b", "B, C")
UPDATE(INTEGERS, h, "16", "16", "h", "x", "cas.b", "y, z") UPDATE(FLOATS, r, "32", "32", "r", "a", "add.f", "b")
UPDATE(DOUBLES, D, "64", "64", "R", "A", "add.f", "B")
EXACT(HALVES, r, "st.b32 [G], a; atom.global.add.noftz.f16x2 r, [G], b; ld.b32 r, [G];")
EXACT(HALVES, h, "st.b32 [G], a; atom.global.add.noftz.f16 h, [G], y; ld.b16 h, [G];")
EXACT(INTEGERS, r, "st.v4.b32 [G], {a, b, c, d}; red.add.u32 [G+4], c; atom.add.u32 r, [G+4], d;")
EXACT(INTEGERS, R, "st.shared.v2.b64 [S], {A, B}; ld.shared.s8 R, [S+9];")
EXACT(INTEGERS, r, "st.global.v4.b16 [G], {x, y, z, x}; st.global.u8 [G+3], a; ld.global.v2.s16 {s, r}, [G];")
EXACT(INTEGERS, R, "st.global.v2.b64 [G], {A, B}; membar.gl; cp.async.cg.shared.global [S], [G], 16, 11; cp.async.wait_all; ld.shared.b64 R, [S+8];")
EXACT(INTEGERS, R, "st.global.v2.b64 [G], {A, B}; membar.gl; cp.async.ca.shared.global [S], [G], 16, t; cp.async.wait_all; ld.shared.b64 R, [S];")
EXACT(INTEGERS, r, "createpolicy.fractional.L2::evict_last.b64 C, 1.0; st.global.L2::cache_hint.v4.b32 [G], {a, b, c, d}, C; ld.global.L2::cache_hint.b32 r, [G+8], C;")
EXACT(BRAINS, r, "st.b32 [G], a; atom.global.add.noftz.bf16x2 r, [G], b; ld.b32 r, [G];")
EXACT(FLOATS, R, "st.v4.b32 [G], {a, b, c, d}; atom.global.add.v4.f32 {r, s, _, _}, [G], {d, c, b, a}; ld.b64 R, [G+8];")
EXACT(HALVES, R, "st.v2.b32 [G], {a, b}; red.global.max.noftz.v2.f16x2 [G], {c, d}; ld.b64 R, [G];")
EXACT(INTEGERS, r, "elect.sync r|p, -1; @p add.u32 r, r, 100;") EXACT(INTEGERS, r, "movmatrix.sync.aligned.m8n8.trans.b16 r, a;")

// The tolerances are the errors that a card allows itself. Sines and cosines are good only near 0.
#define ESTIMATE(op, relative, absolute)                                                           \
    CLOSE(FLOATS, r, op ".approx.f32 r, a;", relative, absolute) CLOSE(FLOATS, r, op ".approx.ftz.f32 r, a;", relative, absolute)
ESTIMATE("rcp", 2.4e-7, 3e-45) ESTIMATE("sqrt", 2.4e-7, 0) ESTIMATE("rsqrt", 2.4e-7, 0) ESTIMATE("ex2", 3.6e-7, 3e-45)
ESTIMATE("lg2", 2.4e-7, 2.4e-7) CLOSE(FLOATS, r, "tanh.approx.f32 r, a;", 5e-4, 0)
#define ANGLE "min.f32 a, a, 3.14; max.f32 a, a, -3.14; "
CLOSE(FLOATS, r, ANGLE "sin.approx.f32 r, a;", 1e-6, 1e-6) CLOSE(FLOATS, r, ANGLE "cos.approx.ftz.f32 r, a;", 1e-6, 1e-6)
CLOSE(FLOATS, r, "div.approx.f32 r, a, b;", 3.6e-7, 3e-45) CLOSE(FLOATS, r, "div.full.f32 r, a, b;", 3.6e-7, 3e-45)
CLOSE(DOUBLES, R, "rcp.approx.ftz.f64 R, A;", 2e-6, 0) CLOSE(DOUBLES, R, "rsqrt.approx.ftz.f64 R, A;", 2e-6, 0)
CLOSE(DOUBLES, R, "rsqrt.approx.f64 R, A;", 5e-16, 0)
CLOSE(HALVES, r, "ex2.approx.f16 h, x; cvt.f32.f16 r, h;", 2e-3, 6e-8) CLOSE(HALVES, r, "tanh.approx.f16 h, x; cvt.f32.f16 r, h;", 2e-3, 5e-4)
