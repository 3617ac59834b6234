//! The host model of device memory. Every access is a list of byte indices.

use std::cell::RefCell;
use std::rc::Rc;

use opencl_bindings::*;

/// The outcome that the model requires of a call. Conditions combine with `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expected {
    Success,
    /// Drivers differ. If the call succeeds, its effect must match the model.
    Either,
    Failure,
}

impl Expected {
    /// The call must fail unless `condition` holds.
    pub fn require(condition: bool) -> Self {
        if condition { Self::Success } else { Self::Failure }
    }

    /// The call may fail unless `condition` holds.
    pub fn prefer(condition: bool) -> Self {
        if condition { Self::Success } else { Self::Either }
    }

    /// Panics unless `result` is the expected outcome.
    #[track_caller]
    pub fn verify<T>(self, result: Result<T>) -> Option<T> {
        match (self, result) {
            (Self::Failure, Ok(_)) => panic!("the call succeeded, and must fail"),
            (Self::Success, Err(error)) => panic!("the call must succeed: {error}"),
            (_, result) => result.ok(),
        }
    }
}

/// The bytes that a command accesses on one side, in transfer order.
pub struct Access {
    pub indices: Vec<usize>,
    pub expected: Expected,
}

/// A 3D region of linear memory, in elements. A pitch of 0 means tightly packed.
#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    pub origin: [usize; 3],
    pub region: [usize; 3],
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

impl Access {
    pub const INVALID: Self = Self { indices: Vec::new(), expected: Expected::Failure };

    /// `len` elements at `offset`, in memory of `byte_len` bytes.
    pub fn from_range(offset: usize, len: usize, element_size: usize, byte_len: usize) -> Self {
        match offset.saturating_add(len).saturating_mul(element_size) {
            end if end > byte_len => Self::INVALID,
            end => Self {
                indices: (offset * element_size..end).collect(),
                expected: Expected::Success,
            },
        }
    }

    /// A rectangle in memory of `byte_len` bytes.
    pub fn from_rectangle(rectangle: Rectangle, element_size: usize, byte_len: usize) -> Self {
        let Rectangle { origin, region, row_pitch, slice_pitch } = rectangle;
        let row_pitch = if row_pitch == 0 { region[0] } else { row_pitch };
        let plane_len = row_pitch.saturating_mul(region[1]);
        let slice_pitch = if slice_pitch == 0 { plane_len } else { slice_pitch };
        if region.contains(&0) || row_pitch < region[0] || slice_pitch < plane_len {
            return Self::INVALID;
        }
        let access_row = |y: usize, z: usize| {
            let offset = origin[0]
                .saturating_add(origin[1].saturating_add(y).saturating_mul(row_pitch))
                .saturating_add(origin[2].saturating_add(z).saturating_mul(slice_pitch));
            Self::from_range(offset, region[0], element_size, byte_len)
        };
        if access_row(region[1] - 1, region[2] - 1).expected == Expected::Failure {
            return Self::INVALID;
        }
        let rows = (0..region[2]).flat_map(|z| (0..region[1]).map(move |y| (y, z)));
        // A huge pitch is unused here, but its size in bytes may overflow.
        let is_portable = slice_pitch.is_multiple_of(row_pitch) && slice_pitch < 1 << 24;
        Self {
            indices: rows.flat_map(|(y, z)| access_row(y, z).indices).collect(),
            expected: Expected::prefer(is_portable),
        }
    }

    /// Moves the access by `byte_offset`.
    pub fn shift(mut self, byte_offset: usize) -> Self {
        self.indices.iter_mut().for_each(|index| *index += byte_offset);
        self
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        // The indices are sorted.
        self.indices.iter().any(|index| other.indices.binary_search(index).is_ok())
    }

    pub fn gather(&self, memory: &[u8]) -> Vec<u8> {
        self.indices.iter().map(|&index| memory[index]).collect()
    }

    /// Writes `bytes` to the accessed indices, and repeats it if it is shorter.
    pub fn scatter(&self, memory: &mut [u8], bytes: &[u8]) {
        self.indices
            .iter()
            .zip(bytes.iter().cycle())
            .for_each(|(&index, &byte)| memory[index] = byte);
    }
}

/// The contents of a buffer with its sub-buffers, or of an image, after all enqueued commands.
pub struct Storage {
    pub id: usize,
    pub context_id: usize,
    pub bytes: RefCell<Vec<u8>>,
    last_event: RefCell<Option<Event>>,
}

impl Storage {
    pub fn new(id: usize, context_id: usize, bytes: Vec<u8>) -> Rc<Self> {
        Rc::new(Self { id, context_id, bytes: RefCell::new(bytes), last_event: RefCell::default() })
    }

    pub fn get_last_event(&self) -> Option<Event> {
        self.last_event.borrow().clone()
    }

    pub fn set_last_event(&self, event: Event) {
        self.last_event.replace(Some(event));
    }

    pub fn read(&self, access: &Access) -> Vec<u8> {
        access.gather(&self.bytes.borrow())
    }

    pub fn write(&self, access: &Access, bytes: &[u8]) {
        access.scatter(&mut self.bytes.borrow_mut(), bytes);
    }
}

#[track_caller]
pub fn assert_same_bytes(actual: &[u8], expected: &[u8]) {
    assert_eq!(actual.len(), expected.len());
    if let Some(index) = actual.iter().zip(expected).position(|(left, right)| left != right) {
        panic!("byte {index} is {}, and the model has {}", actual[index], expected[index]);
    }
}
