//! The shapes of arrays of variables.

/// How many variables are declared at once, and how they are handed back.
///
/// A number gives a list, and a pair of numbers a list of rows. A slice of lengths gives all the
/// variables of such an array in one list, with the last index varying fastest.
pub trait Shape {
    /// The variables as they are handed back.
    type Array<T>;

    /// The length of each axis.
    fn lengths(&self) -> Vec<usize>;

    /// Arranges as many variables as those lengths ask for.
    fn arrange<T: Copy>(&self, variables: Vec<T>) -> Self::Array<T>;
}

impl Shape for () {
    type Array<T> = T;

    fn lengths(&self) -> Vec<usize> {
        Vec::new()
    }

    fn arrange<T: Copy>(&self, variables: Vec<T>) -> T {
        variables[0]
    }
}

impl Shape for usize {
    type Array<T> = Vec<T>;

    fn lengths(&self) -> Vec<usize> {
        vec![*self]
    }

    fn arrange<T: Copy>(&self, variables: Vec<T>) -> Vec<T> {
        variables
    }
}

impl Shape for (usize, usize) {
    type Array<T> = Vec<Vec<T>>;

    fn lengths(&self) -> Vec<usize> {
        vec![self.0, self.1]
    }

    fn arrange<T: Copy>(&self, variables: Vec<T>) -> Vec<Vec<T>> {
        (0..self.0).map(|row| variables[row * self.1..][..self.1].to_vec()).collect()
    }
}

impl Shape for &[usize] {
    type Array<T> = Vec<T>;

    fn lengths(&self) -> Vec<usize> {
        self.to_vec()
    }

    fn arrange<T: Copy>(&self, variables: Vec<T>) -> Vec<T> {
        variables
    }
}
