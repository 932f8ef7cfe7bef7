//! Change detection for a whole column at once.

use bevy::ecs::change_detection::ContiguousRef;

/// So many ticks are compared at once.
const CHUNK: usize = 256;

/// Calls `visit` with each row that has changed since the system last ran.
pub(crate) fn for_each_changed<T>(column: Option<&ContiguousRef<T>>, mut visit: impl FnMut(usize)) {
    let Some(column) = column else { return };
    // The same test as `Tick::is_newer_than`, in a form that is compiled to vector code.
    let now = column.this_run_tick().get();
    let since_last_run = now.wrapping_sub(column.last_run_tick().get());
    for (number, ticks) in column.changed_ticks_slice().chunks(CHUNK).enumerate() {
        let changes = ticks
            .iter()
            .map(|tick| now.wrapping_sub(tick.get()) < since_last_run);
        if changes
            .clone()
            .fold(false, |any, is_changed| any | is_changed)
        {
            let rows = (number * CHUNK..).zip(changes);
            rows.filter(|&(_, is_changed)| is_changed)
                .for_each(|(row, _)| visit(row));
        }
    }
}
