// An AXI4 or AXI4-Lite subordinate. It takes an address only while it is offered data too, answers
// different IDs out of order, and interleaves their read data.
module flitwright_tb_axi_subordinate #(
  parameter [8*40-1:0] NAME = "",
  parameter INDEX = 0,
  parameter ADDRESS = 32,
  parameter SIZE = 2,
  parameter ID = 1,
  parameter BURSTS = 0,
  parameter [63:0] BASE = 0,
  parameter [63:0] LAST = 0
) (
  input wire clk, reset,
  input wire awvalid, wvalid, wlast, bready, arvalid, rready, awlock, arlock,
  output wire awready,
  output reg wready = 1'b0,
  output reg bvalid = 1'b0,
  output reg arready = 1'b0,
  output reg rvalid = 1'b0,
  output reg rlast,
  input wire [ID-1:0] awid, arid,
  input wire [ADDRESS-1:0] awaddr, araddr,
  input wire [7:0] awlen, arlen,
  input wire [2:0] awsize, arsize, awprot, arprot,
  input wire [1:0] awburst, arburst,
  input wire [3:0] awcache, arcache, awqos, arqos,
  input wire [(8 << SIZE)-1:0] wdata,
  input wire [(1 << SIZE)-1:0] wstrb,
  output reg [ID-1:0] bid, rid,
  output reg [1:0] bresp, rresp,
  output reg [(8 << SIZE)-1:0] rdata
);
  // Two rings of transactions: reads from 0, and writes from RING.
  localparam RING = 8;
  localparam COMMAND = ID + 13 + ADDRESS;
  localparam [ID+12:0] PLAIN = SIZE << 2 | 1;

  reg [ADDRESS-1:0] address [0:2*RING-1];
  reg [ID-1:0] id [0:2*RING-1];
  reg [7:0] len [0:2*RING-1];
  reg [2:0] size [0:2*RING-1];
  reg [1:0] burst [0:2*RING-1];
  integer beat [0:2*RING-1], taken [0:1];
  reg [2*RING-1:0] is_open = 0, has_failed = 0;
  integer w = 0, t;
  reg [(8 << SIZE)-1:0] data;
  reg is_faulty, has_room = 1'b0;

  wire [COMMAND-1:0] aw_command = {BURSTS ? {awid, awlen, awsize, awburst} : PLAIN, awaddr};
  wire [COMMAND-1:0] ar_command = {BURSTS ? {arid, arlen, arsize, arburst} : PLAIN, araddr};
  wire w_last = BURSTS ? wlast : 1'b1;

  assign awready = has_room && awvalid && wvalid;

  flitwright_tb_prng #(.SALT(2 * INDEX)) prng ();
  flitwright_tb_store #(NAME, SIZE, BASE, LAST, BURSTS) store ();
  flitwright_tb_watch #(NAME, COMMAND + 3) aw (clk, reset, awvalid, awready, {aw_command, awprot});
  flitwright_tb_watch #(NAME, COMMAND + 3) ar (clk, reset, arvalid, arready, {ar_command, arprot});
  flitwright_tb_watch #(NAME, (9 << SIZE) + 1) w_beat (clk, reset, wvalid, wready, {wdata, wstrb,
      w_last});

  initial {taken[0], taken[1]} = 0;

  function [63:0] address_of(input integer number);
    address_of = scoreboard.beat_address(address[t], len[t], size[t], burst[t], number);
  endfunction

  task take(input integer ring, input [COMMAND-1:0] command);
    begin
      t = ring * RING + taken[ring] % RING;
      {id[t], len[t], size[t], burst[t], address[t]} = command;
      {beat[t], is_open[t], has_failed[t]} = {32'd0, 2'b10};
      taken[ring] = taken[ring] + 1;
      if (size[t] > SIZE || burst[t] == 3 || (burst[t] != 1 && len[t] > 15)
          || address_of(len[t]) >> 12 != address[t] >> 12)
        scoreboard.fail(NAME, "illegal", "a burst that AXI forbids", address[t]);
    end
  endtask

  // Sets t to the oldest transaction of some ID, or to -1.
  task choose(input integer ring);
    integer k, entry, start;
    reg [ID-1:0] wanted;
    begin
      t = -1;
      if (is_open[ring*RING +: RING] != 0) if (!prng.chance(options.pause)) begin
        start = prng.below(RING);
        for (k = 0; k < RING; k = k + 1) begin
          entry = ring * RING + (start + k) % RING;
          if (is_open[entry]) wanted = id[entry];
        end
        for (k = RING - 1; k >= 0; k = k - 1) begin
          entry = ring * RING + (taken[ring] + k) % RING;
          if (is_open[entry] && id[entry] == wanted) t = entry;
        end
      end
    end
  endtask

  always @(posedge clk) if (!reset) begin
    if (^{bready, rready} === 1'bx) scoreboard.fail(NAME, "unknown", "a ready is X", 0);
    if (arvalid && arready) take(0, ar_command);
    if (awvalid && awready) take(1, aw_command);
    if (wvalid && wready) begin
      t = RING + w % RING;
      store.access(address_of(beat[t]), 1'b1, wstrb, wdata, data, is_faulty);
      if (is_faulty) has_failed[t] = 1'b1;
      if (w_last != (beat[t] == len[t]))
        scoreboard.fail(NAME, "length", "WLAST on the wrong beat", address[t]);
      beat[t] = beat[t] + 1;
      if (w_last) w = w + 1;
    end
    if (!bvalid || bready) begin
      {bvalid, bid, bresp} <= {1'b0, {(ID + 2){1'bx}}};
      choose(1);
      if (t >= 0) if (beat[t] > len[t]) begin
        {bvalid, bid, bresp} <= {1'b1, id[t], has_failed[t], 1'b0};
        is_open[t] = 1'b0;
      end
    end
    if (!rvalid || rready) begin
      {rvalid, rid, rresp, rlast, rdata} <= {1'b0, {(ID + 3 + (8 << SIZE)){1'bx}}};
      choose(0);
      if (t >= 0) begin
        store.access(address_of(beat[t]), 1'b0, {(1 << SIZE){1'b1}}, 0, data, is_faulty);
        {rvalid, rid, rresp, rlast, rdata}
            <= {1'b1, id[t], is_faulty, 1'b0, beat[t] == len[t], data};
        is_open[t] = beat[t] != len[t];
        beat[t] = beat[t] + 1;
      end
    end
    arready <= !prng.chance(options.stall) && !is_open[taken[0] % RING];
    has_room <= !prng.chance(options.stall) && !is_open[RING + taken[1] % RING];
    wready <= !prng.chance(options.stall) && w < taken[1];
  end
endmodule
