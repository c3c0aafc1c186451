use ecs_core::{Entity, FieldMut};
use ecs_query::Query;

fn two_guards_by_handle(mut query: Query<&mut u32>, entity: Entity) {
    let mut first = query.get_mut(entity).unwrap();
    *first += *query.get_mut(entity).unwrap();
}

fn two_writing_iterators(mut query: Query<&mut u32>) {
    let mut first = query.iter_mut().next().unwrap();
    *first += *query.iter_mut().next().unwrap();
}

fn a_write_beside_a_read(mut query: Query<&mut u32>) -> u32 {
    let value = query.single().unwrap();
    query.for_each(|mut guard| *guard += 1);
    *value
}

fn two_guards_on_a_field(mut field: FieldMut, entity: Entity) {
    let mut first = field.get_mut(entity).unwrap();
    *first += *field.get_mut(entity).unwrap();
}

fn main() {}
