% Seats along a bench.
enum Guest = {Ann, Ben, Cyd, Dot};
array[Guest] of var 1..4: seat;
constraint forall(one, other in Guest where one < other)(seat[one] != seat[other]);
constraint :: "Ann is beside Ben" abs(seat[Ann] - seat[Ben]) = 1;
constraint :: "Cyd is left of Ann" seat[Cyd] < seat[Ann];
constraint :: "Dot is far from Cyd" abs(seat[Dot] - seat[Cyd]) > 2;
