// Adaptive routing's selection function. It picks the output port that the next cycle's head flit
// asks for, and asks for none within a packet.
//
// A port with an open adaptive channel comes before one with only an escape channel. The priority
// rotates after each packet, to spread the load, and is frozen while one waits, so that none starves.
module <{ style.prefix }>_output_selector #(
  parameter N = 2,
  parameter ONE_PORT = 0,  // no route offers two ports, so they need not be compared
  parameter ATOMIC = 0     // no head flit follows a tail at once, and the tail's route may still show
) (
  input  wire         clk_i,
  input  wire         <{ style.reset }>,
  input  wire [N-1:0] usable_i,   // the ports with an open channel that the route offers
  input  wire [N-1:0] escape_i,   // the same for escape channels: at most one port
  output wire [N-1:0] request_o,  // one-hot, or zero
  input  wire [N-1:0] taken_i,    // the port that takes this cycle's flit, or has promised to
  input  wire         done_i,     // that flit is a tail, and leaves
  output reg          in_packet_o // this cycle's flit follows a head that has been taken
);

  // Bit k tells whether a bit is set from port k up to just below this port, or from this port up
  // to just below port k.
  function [N-1:0] lies_between(input [N-1:0] bits, input [N-1:0] below);
    integer step;
    reg [N-1:0] downwards, upwards;
    begin
      {downwards, upwards} = {bits & below, N > 1 ? (bits & ~below) << 1 : {N{1'b0}}};
      for (step = 1; step < N; step = step * 2)
        {downwards, upwards} = {downwards | (downwards >> step), upwards | (upwards << step)};
      lies_between = downwards | upwards;
    end
  endfunction

  reg [N-1:0] choice_q;

  wire in_packet_d = |taken_i ? ~done_i : in_packet_o;
  wire [N-1:0] best;

  genvar k;
  generate
    for (k = 0; k < N; k = k + 1) begin : port
      localparam [N-1:0] BELOW = ~({N{1'b1}} << k), OTHERS = BELOW | (~BELOW << 1);

      wire [N-1:0] rivals = ONE_PORT != 0 ? {N{1'b0}} : usable_i & OTHERS;
      // The round begins after the latest choice, so one between two ports reverses their order.
      wire [N-1:0] earlier = BELOW ^ lies_between(choice_q, BELOW);

      assign best[k] = (usable_i[k] & ~|(rivals & earlier)) | (escape_i[k] & ~|rivals);
    end
  endgenerate

  assign request_o = best & {N{ATOMIC != 0 ? ~|taken_i & ~in_packet_o : ~in_packet_d}};

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      choice_q <= {N{1'b0}};
      in_packet_o <= 1'b0;
    end else begin
      if (|taken_i) choice_q <= taken_i;
      in_packet_o <= in_packet_d;
    end
  end

endmodule
