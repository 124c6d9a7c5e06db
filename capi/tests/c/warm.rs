//! What stands between C and the library allocates nothing in a warm frame.

#[path = "../../../tests/gpu/embedding/allocations.rs"]
mod allocations;

use std::{mem::MaybeUninit, ptr};

use motes::{
    ash::vk,
    headless::{Gpu, GpuOptions},
};
use motes_c::{
    descriptions::*, effects::*, events::*, handles::*, instances::*, lights::*, recording::*,
    result::MotesResult, stats::*, system::*,
};

fn ok(result: MotesResult) {
    assert_eq!(result, MotesResult::MOTES_OK);
}

fn output<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> MotesResult) -> T {
    let mut out = MaybeUninit::uninit();
    ok(call(Some(&mut out)));
    // SAFETY: a call that succeeds writes its output.
    unsafe { out.assume_init() }
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let gpu = Gpu::new(&GpuOptions { validate: true, ..GpuOptions::default() }).unwrap();
    let (host, device) = (gpu.host(1), gpu.device());
    let toml = "[[emitter]]\nrate = 60\nlifetime = 0.05\nevents = ['death']\ngives_light = true";
    // SAFETY: C's structs may be all 0. The device outlives the system, and each frame is waited for.
    unsafe {
        let info = MotesHost {
            get_instance_proc_addr: Some(gpu.entry().static_fn().get_instance_proc_addr),
            instance: host.instance.handle(),
            physical_device: host.physical_device,
            device: device.handle(),
            queue_family: host.queue_family,
            frames_in_flight: 1,
            ..std::mem::zeroed()
        };
        let motes = output(|out| motes_create(Some(&info), out));
        let description =
            output(|out| motes_read_toml(toml.as_ptr().cast(), toml.len(), c"".as_ptr(), out));
        let effect = output(|out| motes_add_effect(motes, description, out));
        output(|out| motes_spawn(motes, effect, Some(&std::mem::zeroed()), out));
        ok(motes_set_profiling(motes, true));

        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(host.queue_family);
        let pool = device.create_command_pool(&pool, None).unwrap();
        let wanted =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(24);
        for (frame, commands) in
            device.allocate_command_buffers(&wanted).unwrap().into_iter().enumerate()
        {
            device.begin_command_buffer(commands, &Default::default()).unwrap();
            let mut events = [const { MaybeUninit::<MotesEvent>::uninit() }; 16];
            let mut heard = [0; 3];
            let count = allocations::during(|| {
                ok(motes_update(motes, commands, 0.1));
                ok(motes_begin_pass(motes, commands, c"sky".as_ptr(), MotesView { id: 0 }));
                ok(motes_end_pass(motes, commands));
                let stats = output(|out| motes_get_stats(motes, out));
                let light = stats.lights.as_ref().filter(|_| stats.light_count > 0);
                ok(motes_set_lights(
                    motes,
                    light.map_or(ptr::null(), |it| &it.light),
                    stats.light_count,
                ));
                let deaths =
                    output(|out| motes_poll_events(motes, events.as_mut_ptr().cast(), 16, out));
                heard = [stats.light_count, stats.pass_count, deaths];
            });
            assert!(
                frame < 12 || (count == 0 && !heard.contains(&0)),
                "frame {frame}: {count}, {heard:?}"
            );
            device.end_command_buffer(commands).unwrap();
            let commands = [commands];
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(*gpu.queue(), &[submit], vk::Fence::null()).unwrap();
            device.device_wait_idle().unwrap();
        }
        device.destroy_command_pool(pool, None);
        ok(motes_free_description(description));
        ok(motes_destroy(motes));
    }
    gpu.check_validation().unwrap();
}
