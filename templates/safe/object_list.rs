//! Lists of objects, by value or by reference.

use std::borrow::Borrow;

/// A slice, vector or array of `O` or of `&O`. An array of `O` may have up to 8 elements.
pub trait ObjectList<O> {
    /// The element type.
    type Item: Borrow<O>;

    /// The elements.
    fn as_items(&self) -> &[Self::Item];
}

#[inline]
pub(crate) fn borrow_all<O>(list: &(impl ObjectList<O> + ?Sized)) -> Vec<&O> {
    list.as_items().iter().map(Borrow::borrow).collect()
}

macro_rules! implement_object_list {
    ($([$($generics:tt)*] $list:ty => $object:ty, $item:ty;)*) => {$(
        impl<$($generics)*> ObjectList<$object> for $list {
            type Item = $item;

            #[inline]
            fn as_items(&self) -> &[$item] {
                self
            }
        }
    )*};
}

implement_object_list! {
    [O, B: Borrow<O>] [B] => O, B;
    [O, B: Borrow<O>] Vec<B> => O, B;
    ['a, O, const N: usize] [&'a O; N] => O, &'a O;
}

/// `[O; 0]` has no implementation, so that the type of `&[]` is inferred.
macro_rules! implement_for_arrays {
    ($($len:literal)*) => {
        implement_object_list!($([O] [O; $len] => O, O;)*);
    };
}
implement_for_arrays!(1 2 3 4 5 6 7 8);

#[cfg(has = "clCreateUserEvent clSetUserEventStatus")]
impl Borrow<crate::Event> for &crate::UserEvent {
    #[inline]
    fn borrow(&self) -> &crate::Event {
        self
    }
}

#[cfg(has = "clCreateUserEvent clSetUserEventStatus")]
implement_object_list! {
    ['a] [&'a crate::UserEvent; 1] => crate::Event, &'a crate::UserEvent;
    ['a] [&'a crate::UserEvent; 2] => crate::Event, &'a crate::UserEvent;
    ['a] [&'a crate::UserEvent; 3] => crate::Event, &'a crate::UserEvent;
    ['a] [&'a crate::UserEvent; 4] => crate::Event, &'a crate::UserEvent;
}

impl<O, L: ObjectList<O> + ?Sized> ObjectList<O> for &L {
    type Item = L::Item;

    #[inline]
    fn as_items(&self) -> &[L::Item] {
        L::as_items(self)
    }
}
