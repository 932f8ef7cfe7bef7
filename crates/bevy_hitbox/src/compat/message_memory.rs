//! Gives back the memory of a spike in messages. Bevy's buffers never shrink by themselves.

use bevy::ecs::message::{Message, Messages};
use bevy::reflect::structs::{GetField, Struct};

/// Buffers that have never held more messages than this are left alone.
const TRIFLE: usize = 4096;

/// Buffers are renewed when they hold less than this share of what they once did.
const SHRINK_RATIO: usize = 16;

/// The most messages that the buffers have held.
#[derive(Default)]
pub(crate) struct MessageMemory(usize);

impl MessageMemory {
    pub(crate) fn give_back<M: Message + Clone>(&mut self, messages: &mut Messages<M>)
    where
        Messages<M>: Struct,
    {
        self.0 = self.0.max(messages.len());
        if self.0 > TRIFLE.max(messages.len() * SHRINK_RATIO)
            && let Some(copy) = compact_copy(messages)
        {
            *messages = copy;
            self.0 = messages.len();
        }
    }

    /// For buffers that get no more messages: frees them once the last has been dropped.
    pub(crate) fn give_all_back<M: Message + Clone>(&mut self, messages: &mut Messages<M>)
    where
        Messages<M>: Struct,
    {
        if self.0 > 0
            && messages.is_empty()
            && let Some(copy) = compact_copy(messages)
        {
            (*messages, self.0) = (copy, 0);
        }
    }
}

/// The same messages with the same ids and ages, so that no reader can tell.
fn compact_copy<M: Message + Clone>(messages: &Messages<M>) -> Option<Messages<M>>
where
    Messages<M>: Struct,
{
    let oldest = messages.oldest_message_count();
    let current = messages.iter_current_update_messages();
    let older = oldest..oldest + messages.len() - current.len();

    let mut copy = Messages::default();
    // Only reflection can set the id of the next message.
    *copy.get_field_mut("message_count")? = oldest;
    copy.clear();
    copy.extend(older.filter_map(|id| Some(messages.get_message(id)?.0.clone())));
    copy.update();
    copy.extend(current.cloned());
    Some(copy)
}

#[cfg(test)]
mod tests {
    use bevy::reflect::Reflect;

    use super::*;

    #[derive(Message, Clone, Debug, PartialEq, Reflect)]
    struct Number(u32);

    #[test]
    fn a_reader_goes_on_in_the_copy_where_it_left_off() {
        let mut messages = Messages::default();
        messages.extend((0..100).map(Number));
        messages.update();
        messages.write(Number(100));
        let mut reader = messages.get_cursor_current();
        messages.write(Number(101));
        messages.update();
        messages.write(Number(102));

        let mut copy = compact_copy(&messages).unwrap();
        assert!(reader.read(&copy).eq(&[Number(101), Number(102)]));
        assert_eq!(copy.len(), 3);
        copy.update();
        assert!(copy.get_cursor().read(&copy).eq(&[Number(102)]));
    }
}
