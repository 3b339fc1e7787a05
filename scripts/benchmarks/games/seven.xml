<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>tdleaf</Name>
    <NumWeights>7</NumWeights>
    <Game>freckers</Game>
    <Features>standard</Features>
    <UserFeature Name="progress" File="seven.py"/>
    <UserFeature Name="tempo" File="seven.py"/>
    <UserFeature Name="straggler" File="seven.py"/>
    <UserFeature Name="home" File="seven.py"/>
    <UserFeature Name="pad_ahead" File="seven.py"/>
    <UserFeature Name="own_leaps" File="seven.py"/>
    <UserFeature Name="enemy_leaps" File="seven.py"/>
    <Scale>1.0</Scale>
  </Parameters>
  <Provenance Method="tdleaf" Seed="1" Games="3000" Improved="yes" AgainstStart="Elo above +484 (too little variation for an estimate)"/>
  <Weights>
    <Weight Index="0" Name="progress">0.12369298033609946</Weight>
    <Weight Index="1" Name="tempo">0.09823285850847943</Weight>
    <Weight Index="2" Name="straggler">0.11590818533120113</Weight>
    <Weight Index="3" Name="home">0.11712248260256387</Weight>
    <Weight Index="4" Name="pad_ahead">0.10091401691264046</Weight>
    <Weight Index="5" Name="own_leaps">0.05131031325568678</Weight>
    <Weight Index="6" Name="enemy_leaps">-0.045093989147890055</Weight>
  </Weights>
</EvaluationWeights>
