//! How reflection sees the points of a shape.
//!
//! Bevy applies a list item by item, and leaves the rest of a longer one in place. So a triangle
//! applied to a hexagon would keep three old corners.

use core::any::Any;

use bevy::math::Vec2;
use bevy::reflect::list::{List, ListInfo, ListIter};
use bevy::reflect::{
    ApplyError, FromReflect, GetTypeRegistration, PartialReflect, Reflect, ReflectCloneError,
    ReflectMut, ReflectOwned, ReflectRef, ReflectRemote, TypeInfo, TypePath, TypeRegistration,
    TypeRegistry, Typed, utility::NonGenericTypeInfoCell,
};
use bytemuck::TransparentWrapper;

/// It acts as its `Vec` does, and downcasts to that. But it takes the length of a list that is applied.
#[derive(TransparentWrapper, TypePath)]
#[type_path = "bevy_hitbox::shape"]
#[repr(transparent)]
pub(crate) struct PointList(Vec<Vec2>);

/// Implements methods of a trait by those of the `Vec`.
macro_rules! forward {
    ($of:ident: $(fn $name:ident($this:ident: $receiver:ty $(, $arg:ident: $ty:ty)*) $(-> $out:ty)? = $inner:expr;)*) => {
        $(fn $name($this: $receiver $(, $arg: $ty)*) $(-> $out)? {
            $of::$name($inner $(, $arg)*)
        })*
    };
}

impl PartialReflect for PointList {
    fn try_apply(&mut self, value: &dyn PartialReflect) -> Result<(), ApplyError> {
        self.0.truncate(value.reflect_ref().as_list()?.len());
        self.0.try_apply(value)
    }

    fn get_represented_type_info(&self) -> Option<&'static TypeInfo> {
        Some(Self::type_info())
    }

    fn as_partial_reflect_mut(&mut self) -> &mut dyn PartialReflect {
        self
    }

    fn try_as_reflect_mut(&mut self) -> Option<&mut dyn Reflect> {
        Some(self)
    }

    fn reflect_mut(&mut self) -> ReflectMut<'_> {
        ReflectMut::List(self)
    }

    forward! { PartialReflect:
        fn into_partial_reflect(self: Box<Self>) -> Box<dyn PartialReflect> = Box::new(self.0);
        fn as_partial_reflect(self: &Self) -> &dyn PartialReflect = &self.0;
        fn try_into_reflect(self: Box<Self>) -> Result<Box<dyn Reflect>, Box<dyn PartialReflect>> = Box::new(self.0);
        fn try_as_reflect(self: &Self) -> Option<&dyn Reflect> = &self.0;
        fn reflect_ref(self: &Self) -> ReflectRef<'_> = &self.0;
        fn reflect_owned(self: Box<Self>) -> ReflectOwned = Box::new(self.0);
        fn reflect_clone(self: &Self) -> Result<Box<dyn Reflect>, ReflectCloneError> = &self.0;
        fn reflect_partial_eq(self: &Self, value: &dyn PartialReflect) -> Option<bool> = &self.0;
    }
}

impl Reflect for PointList {
    fn as_reflect_mut(&mut self) -> &mut dyn Reflect {
        self
    }

    forward! { Reflect:
        fn into_any(self: Box<Self>) -> Box<dyn Any> = Box::new(self.0);
        fn as_any(self: &Self) -> &dyn Any = &self.0;
        fn as_any_mut(self: &mut Self) -> &mut dyn Any = &mut self.0;
        fn into_reflect(self: Box<Self>) -> Box<dyn Reflect> = Box::new(self.0);
        fn as_reflect(self: &Self) -> &dyn Reflect = &self.0;
        fn set(self: &mut Self, value: Box<dyn Reflect>) -> Result<(), Box<dyn Reflect>> = &mut self.0;
    }
}

impl List for PointList {
    forward! { List:
        fn get(self: &Self, index: usize) -> Option<&dyn PartialReflect> = &self.0;
        fn get_mut(self: &mut Self, index: usize) -> Option<&mut dyn PartialReflect> = &mut self.0;
        fn insert(self: &mut Self, index: usize, point: Box<dyn PartialReflect>) = &mut self.0;
        fn remove(self: &mut Self, index: usize) -> Box<dyn PartialReflect> = &mut self.0;
        fn len(self: &Self) -> usize = &self.0;
        fn iter(self: &Self) -> ListIter<'_> = &self.0;
        fn drain(self: &mut Self) -> Vec<Box<dyn PartialReflect>> = &mut self.0;
    }
}

impl FromReflect for PointList {
    fn from_reflect(value: &dyn PartialReflect) -> Option<Self> {
        Vec::from_reflect(value).map(Self)
    }
}

impl Typed for PointList {
    fn type_info() -> &'static TypeInfo {
        static INFO: NonGenericTypeInfoCell = NonGenericTypeInfoCell::new();
        INFO.get_or_set(|| TypeInfo::List(ListInfo::new::<Self, Vec2>()))
    }
}

impl GetTypeRegistration for PointList {
    fn get_type_registration() -> TypeRegistration {
        TypeRegistration::of::<Self>()
    }

    fn register_type_dependencies(registry: &mut TypeRegistry) {
        registry.register::<Vec<Vec2>>();
    }
}

impl ReflectRemote for PointList {
    type Remote = Vec<Vec2>;

    fn as_remote(&self) -> &Vec<Vec2> {
        &self.0
    }

    fn as_remote_mut(&mut self) -> &mut Vec<Vec2> {
        &mut self.0
    }

    fn into_remote(self) -> Vec<Vec2> {
        self.0
    }

    fn as_wrapper(points: &Vec<Vec2>) -> &Self {
        Self::wrap_ref(points)
    }

    fn as_wrapper_mut(points: &mut Vec<Vec2>) -> &mut Self {
        Self::wrap_mut(points)
    }

    fn into_wrapper(points: Vec<Vec2>) -> Self {
        Self(points)
    }
}
