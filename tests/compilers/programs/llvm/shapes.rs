use std::fmt::Debug;

macro_rules! getter {
    ($name:ident, $value:expr) => {
        fn $name(scale: u32) -> u32 {
            if scale > 1 {
                return $value * scale;
            }
            $value
        }
    };
}

getter!(one, 1);
getter!(two, 2);

#[derive(Debug, Clone, PartialEq)]
enum Shape {
    Square(u32),
    Line,
}

fn largest<T: PartialOrd + Copy + Debug>(items: &[T]) -> Option<T> {
    let mut best = *items.first()?;
    for &item in items {
        if item > best {
            best = item;
        }
    }
    Some(best)
}

fn never_used<T>(item: T) -> T {
    item
}

fn area(shape: &Shape) -> u32 {
    match shape {
        Shape::Square(side) if *side > 9 && *side < 99 => panic!("too large"),
        Shape::Square(side) => side * side,
        Shape::Line => 0,
    }
}

async fn later() -> u32 {
    two(3)
}

fn main() {
    let sum = largest(&[1, 3, 2]).map_or_else(|| 0, |best| best + one(1));
    assert!(largest::<char>(&[]).is_none());
    assert_eq!(area(&Shape::Square(sum).clone()), 16);
    drop(later());
}
