include "alldifferent.mzn";
int: n;
array[1..n] of var 1..n: column;
constraint alldifferent(column);
constraint alldifferent([column[row] + row | row in 1..n]);
constraint alldifferent([column[row] - row | row in 1..n]);
