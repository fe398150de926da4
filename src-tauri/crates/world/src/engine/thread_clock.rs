//! The processor time of another thread, which the standard library does not give.

use std::{thread::JoinHandle, time::Duration};

/// A thread's id stays valid until its handle is dropped, which makes each call here sound.
#[cfg(all(unix, not(target_vendor = "apple")))]
pub fn processor_time(thread: &JoinHandle<()>) -> Option<Duration> {
    use std::os::unix::thread::JoinHandleExt;

    let mut clock = 0;
    let mut time = libc::timespec::default();
    // SAFETY: the thread's id is valid, and both pointers are to values of the right type.
    let is_read = unsafe {
        libc::pthread_getcpuclockid(thread.as_pthread_t() as libc::pthread_t, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(target_vendor = "apple")]
pub fn processor_time(thread: &JoinHandle<()>) -> Option<Duration> {
    use std::os::unix::thread::JoinHandleExt;

    let mut count = libc::THREAD_BASIC_INFO_COUNT;
    // SAFETY: the thread's id is valid, `info` is plain integers, and `count` is its size.
    let info = unsafe {
        let mut info: libc::thread_basic_info = std::mem::zeroed();
        let port = libc::pthread_mach_thread_np(thread.as_pthread_t() as libc::pthread_t);
        let flavor = libc::THREAD_BASIC_INFO as libc::thread_flavor_t;
        if libc::thread_info(port, flavor, (&raw mut info).cast(), &mut count) != libc::KERN_SUCCESS
        {
            return None;
        }
        info
    };
    let duration = |time: libc::time_value_t| {
        Duration::new(time.seconds as u64, time.microseconds as u32 * 1000)
    };
    Some(duration(info.user_time) + duration(info.system_time))
}

#[cfg(windows)]
pub fn processor_time(thread: &JoinHandle<()>) -> Option<Duration> {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::{Foundation::FILETIME, System::Threading::GetThreadTimes};

    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is valid, and each pointer is to a value of the right type.
    let is_read = unsafe {
        GetThreadTimes(
            thread.as_raw_handle(),
            &mut created,
            &mut exited,
            &mut kernel,
            &mut user,
        ) != 0
    };
    let ticks =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    is_read.then(|| Duration::from_nanos((ticks(kernel) + ticks(user)) * 100))
}
