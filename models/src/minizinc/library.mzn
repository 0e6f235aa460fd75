% Quadrille's library of predicates. Each definition determines the variables that it adds, so that
% counting needs no projection.

include "nosets.mzn";

% What Quadrille reads whole. Each array of numbers is a table, row by row.

predicate fzn_all_different_int(array[int] of var int: x);
predicate bool_clause_reif(array[int] of var bool: plain, array[int] of var bool: negated, var bool: b);
predicate array_int_maximum(var int: m, array[int] of var int: x);
predicate array_int_minimum(var int: m, array[int] of var int: x);
predicate array_float_maximum(var float: m, array[int] of var float: x);
predicate array_float_minimum(var float: m, array[int] of var float: x);
predicate quadrille_table(array[int] of var int: x, array[int] of int: tuples);
predicate quadrille_table_reif(array[int] of var int: x, array[int] of int: tuples, var bool: b);
predicate quadrille_circuit(array[int] of var int: x, int: first);
predicate quadrille_circuit_reif(array[int] of var int: x, int: first, var bool: b);
% A transition is a state, a value and the next state.
predicate quadrille_automaton(array[int] of var int: x, int: start, set of int: finals, array[int] of int: transitions);
predicate quadrille_automaton_reif(array[int] of var int: x, int: start, set of int: finals, array[int] of int: transitions, var bool: b);
% Each member has two ends, and those that are chosen are connected through them.
predicate quadrille_connected(array[int] of var bool: x, array[int] of int: ends);
predicate quadrille_connected_reif(array[int] of var bool: x, array[int] of int: ends, var bool: b);

% The standard global constraints in those terms. MiniZinc reifies these definitions by itself.

predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: t) =
  if length(x) = 0 then card(index_set_1of2(t)) > 0 else quadrille_table(array1d(x), array1d(t)) endif;
predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) =
  fzn_table_int(x, array2d(index_set_1of2(t), index_set_2of2(t), [bool2int(e) | e in t]));

predicate fzn_regular(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F) =
  fzn_regular_set(x, Q, 1..S, d, q0, F);
predicate fzn_regular_set(array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d, int: q0, set of int: F) =
  quadrille_automaton(array1d(x), q0, F, [e | q in 1..Q, s in S where d[q, s] > 0, e in [q, s, d[q, s]]]);
predicate fzn_regular_nfa(array[int] of var int: x, int: Q, int: S, array[int, int] of set of int: d, int: q0, set of int: F) =
  fzn_regular_nfa(x, Q, 1..S, d, q0, F);
predicate fzn_regular_nfa(array[int] of var int: x, int: Q, set of int: S, array[int, int] of set of int: d, int: q0, set of int: F) =
  quadrille_automaton(array1d(x), q0, F, [e | q in 1..Q, s in S, next in d[q, s], e in [q, s, next]]);

predicate fzn_circuit(array[int] of var int: x) =
  length(x) = 0 \/ quadrille_circuit(array1d(x), quadrille_ends(index_set(x))[1]);

predicate fzn_connected(array[int] of int: from, array[int] of int: to, array[int] of var bool: ns, array[int] of var bool: es) =
  exists(ns) /\ forall(e in index_set(es))((es[e] -> ns[from[e]]) /\ (es[e] -> ns[to[e]])) /\
  quadrille_connected(
    array1d(ns) ++ array1d(es),
    [v | v in index_set(ns), twice in 1..2] ++ [v | e in index_set(es), v in [from[e], to[e]]]);

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: g) =
  length(f) = length(g) /\ fzn_all_different_int(f) /\
  forall(i in index_set(f))(f[i] in index_set(g) /\ g[f[i]] = i) /\
  forall(j in index_set(g))(g[j] in index_set(f));

% rest[i] says whether the lists are in order from their ith elements on.
predicate quadrille_lex(array[int] of var int: x, array[int] of var int: y, bool: if_equal) =
  let { int: n = min(length(x), length(y)); array[1..n + 1] of var bool: rest } in
  rest[1] /\ rest[n + 1] = if_equal /\ forall(i in 1..n)(rest[i] <-> x[i] < y[i] + rest[i + 1]);
predicate fzn_lex_less_int(array[int] of var int: x, array[int] of var int: y) =
  quadrille_lex(array1d(x), array1d(y), length(x) < length(y));
predicate fzn_lex_lesseq_int(array[int] of var int: x, array[int] of var int: y) =
  quadrille_lex(array1d(x), array1d(y), length(x) <= length(y));
predicate fzn_lex_less_bool(array[int] of var bool: x, array[int] of var bool: y) = fzn_lex_less_int(x, y);
predicate fzn_lex_lesseq_bool(array[int] of var bool: x, array[int] of var bool: y) = fzn_lex_lesseq_int(x, y);

% The branch that is taken. The last condition is always true.
function var int: quadrille_branch(array[int] of var bool: c) :: promise_total =
  let { int: last = max(index_set(c)) } in
  if length(c) = 2 then last - c[last - 1] else min(i in index_set(c))(last - c[i] * (last - i)) endif;
predicate fzn_if_then_else_int(array[int] of var bool: c, array[int] of int: x, var int: y) = y = x[quadrille_branch(c)];
predicate fzn_if_then_else_var_int(array[int] of var bool: c, array[int] of var int: x, var int: y) = y = x[quadrille_branch(c)];
predicate fzn_if_then_else_bool(array[int] of var bool: c, array[int] of bool: x, var bool: y) = y = x[quadrille_branch(c)];
predicate fzn_if_then_else_var_bool(array[int] of var bool: c, array[int] of var bool: x, var bool: y) = y = x[quadrille_branch(c)];
predicate fzn_if_then_else_partiality(array[int] of var bool: c, array[int] of var bool: x, var bool: y) = y = x[quadrille_branch(c)];

% Handing over the variables that a model declares. `ends` has each axis's first index and its last.

predicate quadrille_output(int: place, array[int] of int: ends, array[int] of set of int: members, array[int] of var int: integers, array[int] of var bool: booleans);
predicate quadrille_enum(int: place, array[int] of string: names);
predicate quadrille_unsupported(int: place);

function array[int] of int: quadrille_ends(set of int: s) = if card(s) = 0 then [1, 0] else [min(s), max(s)] endif;
function bool: quadrille_is_variable(array[int] of opt $T: x) = false;
function bool: quadrille_is_variable(array[int] of var opt $T: x) = true;
function bool: quadrille_is_variable(array[int] of set of int: x) = false;
function bool: quadrille_is_variable(array[int] of var set of int: x) = true;

predicate quadrille_values(int: place, array[int] of int: ends, array[int] of var int: x) =
  quadrille_output(place, ends, [], x, []);
predicate quadrille_values(int: place, array[int] of int: ends, array[int] of var bool: x) =
  quadrille_output(place, ends, [], [], x);
predicate quadrille_optionals(int: place, array[int] of int: ends, array[int] of var opt int: x) =
  quadrille_output(place, ends, [], [e default 0 | e in x], [occurs(e) | e in x]);
predicate quadrille_optionals(int: place, array[int] of int: ends, array[int] of var opt bool: x) =
  quadrille_output(place, ends, [], [bool2int(e default false) | e in x], [occurs(e) | e in x]);
predicate quadrille_sets(int: place, array[int] of int: ends, array[int] of var set of int: x) =
  quadrille_output(place, ends, [ub(s) | s in x], [], [i in s | s in x, i in ub(s)]);
